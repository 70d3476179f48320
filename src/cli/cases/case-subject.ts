import { existsSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import type { CaseFile } from '../../record/case.ts';
import { UsageError, unknownChoice } from '../../record/errors.ts';
import { isSimulated } from '../../record/model.ts';
import type { Subject } from '../../record/settings.ts';
import { checkNamesOf } from '../../suite/judge.ts';
import type { LoadedSuite } from '../../suite/suite.ts';
import { taskNamed } from '../../suite/validate.ts';
import { resolveSubject, type SubjectArgs } from '../subject.ts';
import { isBuiltIn, loadSuite, suiteReference } from '../suites.ts';

export interface Resolved {
  loaded: LoadedSuite;
  subject: Subject;
}

/** What a case or a campaign was found with, as flags. */
export interface Origin {
  flags: SubjectArgs;
  /** The last resort, when neither a flag, the suite nor the environment names a model. */
  model?: string;
}

function besideCase({ path }: CaseFile, named: string, what: string, flag: string): string {
  const found = resolve(dirname(path), named);
  if (existsSync(found)) return found;
  throw new UsageError(`The case ${path} names the ${what} ${named}, which is not at ${found}. Give it with ${flag}.`);
}

/** Reports show it, and go to other machines. It always holds a separator, so that it is no prompt's name. */
function asTyped(path: string): string {
  const fromHere = relative('.', path);
  return fromHere.includes(sep) ? fromHere : `.${sep}${fromHere}`;
}

/** The case's own settings, for whatever `given` leaves open. */
export function originOf(file: CaseFile, given: SubjectArgs): Origin {
  const { suite, model, settings } = file.pinned;
  const { api, maxTurns, system } = settings;
  const ownSystem = (): string | undefined => {
    if (system === null) return undefined;
    return 'prompt' in system ? system.prompt : asTyped(besideCase(file, system.file, 'prompt file', '--system'));
  };
  const flags = {
    suite: given.suite ?? (isBuiltIn(suite) ? suite : besideCase(file, suite, 'suite', '--suite')),
    system: given.system ?? ownSystem(),
    api,
    'max-turns': maxTurns,
  };
  return { flags, model };
}

/** Later ones win, and a flag that was not given hides nothing. */
export function mergedFlags(...layers: readonly SubjectArgs[]): SubjectArgs {
  return Object.fromEntries(layers.flatMap(Object.entries).filter(([, value]) => value !== undefined));
}

export async function subjectFrom(origin: Origin, given: SubjectArgs): Promise<Resolved> {
  const flags = mergedFlags(origin.flags, given);
  const { model = '' } = origin;
  // Whoever gives an endpoint does not mean the simulated model.
  const mayFallBack = !flags.model && !process.env.OPENAI_MODEL && !(isSimulated(model) && flags['base-url']);
  if (mayFallBack && model !== '' && (await loadSuite(suiteReference(flags.suite))).suite.model === undefined) {
    return resolveSubject({ ...flags, model });
  }
  return resolveSubject(flags);
}

/** Gives each case today's suite, prompt and model. Cases with the same settings get the same object. */
export function caseResolver(): (file: CaseFile, given: SubjectArgs) => Promise<Resolved> {
  const known = new Map<string, Promise<Resolved>>();
  return async (file, given) => {
    const origin = originOf(file, given);
    const key = JSON.stringify([mergedFlags(origin.flags, given), origin.model]);
    const resolving = known.get(key) ?? subjectFrom(origin, given);
    known.set(key, resolving);
    const resolved = await resolving;
    const { suite } = resolved.loaded;
    const checks = checkNamesOf(suite);
    try {
      taskNamed(suite, file.pinned.task);
      // Without its check, a case could never fail again.
      const lost = file.pinned.checks.find((check) => !checks.includes(check));
      if (lost !== undefined) throw unknownChoice('check', lost, checks);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      throw new UsageError(`The case ${file.path} does not fit the suite ${suite.name}. ${error.message}`);
    }
    return resolved;
  };
}
