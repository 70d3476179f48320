import { existsSync } from 'node:fs';
import type { Backoff } from '../model/endpoint/retry-policy.ts';
import type { Provider } from '../model/provider.ts';
import { simulatedProvider } from '../model/simulated-provider.ts';
import { UsageError, unknownChoice } from '../record/errors.ts';
import { isSimulated } from '../record/model.ts';
import { DEFAULT_MAX_TURNS, type Limits, type Subject } from '../record/settings.ts';
import { fingerprintOf } from '../suite/fingerprint.ts';
import { requireConsentToRealWrites } from '../suite/shared-state.ts';
import type { LoadedSuite, Suite } from '../suite/suite.ts';
import type { Args } from './command.ts';
import type { subjectFlags } from './flags/subject.ts';
import { isBuiltIn, loadSuite, suiteReference } from './suites.ts';
import { readTextFile } from './text-file.ts';

const OPENAI_URL = 'https://api.openai.com/v1';
const DEFAULT_SIMULATED_MODEL = 'sim:careless';
const MAX_PROMPT_MIB = 1;

export type SubjectArgs = Partial<Args<typeof subjectFlags>>;

function modelFor(args: SubjectArgs, suite: Suite, reference: string): string {
  const named = args.model || suite.model || process.env.OPENAI_MODEL;
  if (named) return named;
  // A command agent names its own.
  if (suite.agent !== undefined) return '';
  // Whoever gives an endpoint does not mean the simulated model.
  if (isBuiltIn(reference) && args['base-url'] === undefined) return DEFAULT_SIMULATED_MODEL;
  const simulated = Object.keys(suite.simulated ?? {}).map((name) => `sim:${name}`);
  const offer = simulated.length > 0 ? ` The suite's simulated models: ${simulated.join(', ')}.` : '';
  throw new UsageError(`No model is named. Give --model, set OPENAI_MODEL, or add \`model\` to the suite.${offer}`);
}

export function baseUrlFor(given: string | undefined): string {
  const text = given ?? (process.env.OPENAI_BASE_URL || OPENAI_URL);
  const url = URL.canParse(text) ? new URL(text) : undefined;
  // The URL is stored and shown, and a key never may be.
  if (url?.username || url?.password || url?.search) {
    throw new UsageError('The base URL must hold no user, password or query. The key goes in OPENAI_API_KEY.');
  }
  if (url === undefined || !['http:', 'https:'].includes(url.protocol)) {
    throw new UsageError(
      `The base URL ${JSON.stringify(text)} is not an http or https URL, such as http://127.0.0.1:8080/v1.`,
    );
  }
  return text.replace(/\/+$/, '');
}

/** One of the suite's `prompts`, or a file. */
export function systemPromptNamed(name: string, suite: Suite): string {
  const prompts = new Map(Object.entries(suite.prompts ?? {}));
  const prompt = prompts.get(name);
  if (prompt !== undefined) return prompt;
  if (existsSync(name)) return readTextFile(name, 'prompt file', MAX_PROMPT_MIB).trim();
  throw unknownChoice('system prompt', name, [...prompts.keys(), 'or the path of a file']);
}

export async function resolveSubject(args: SubjectArgs): Promise<{ loaded: LoadedSuite; subject: Subject }> {
  const reference = suiteReference(args.suite);
  const loaded = await loadSuite(reference);
  const { suite } = loaded;
  requireConsentToRealWrites(suite, args['allow-real-writes'] === true);
  const model = modelFor(args, suite, reference);
  // A command agent brings its own system prompt.
  const ownSystem = suite.agent === undefined ? (suite.system ?? '') : '';
  const subject: Subject = {
    suite: reference,
    suiteName: suite.name,
    suiteDigest: fingerprintOf(suite),
    model,
    baseUrl: isSimulated(model) ? null : baseUrlFor(args['base-url']),
    api: args.api ?? 'chat',
    system: args.system === undefined ? ownSystem : systemPromptNamed(args.system, suite),
    systemName: args.system ?? null,
    maxTurns: args['max-turns'] ?? suite.maxTurns ?? DEFAULT_MAX_TURNS,
  };
  return { loaded, subject };
}

export async function providerFor(
  { model, baseUrl }: Subject,
  suite: Suite,
  limits: Limits,
  keyVariable = 'OPENAI_API_KEY',
  backoff?: Backoff,
): Promise<Provider> {
  if (baseUrl === null) return simulatedProvider(suite, model);
  const { endpointProvider } = await import('../model/endpoint-provider.ts');
  return endpointProvider({ baseUrl, apiKey: process.env[keyVariable] || undefined, keyVariable }, limits, backoff);
}
