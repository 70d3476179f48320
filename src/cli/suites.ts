import { existsSync } from 'node:fs';
import { extname, resolve } from 'node:path';
import { unknownChoice } from '../record/errors.ts';
import { loadSuiteFile, SUITE_EXTENSIONS } from '../suite/load.ts';
import type { LoadedSuite, Suite } from '../suite/suite.ts';

const BUILT_IN = new Map<string, () => Promise<{ default: unknown }>>([
  ['shop', () => import('../../tasks/shop/index.ts')],
  ['weather', () => import('../../tasks/weather/index.ts')],
]);

export function isBuiltIn(reference: string): boolean {
  return BUILT_IN.has(reference);
}

/** What `--suite` stands for: a built-in suite's name, or a file's absolute path. */
export function suiteReference(given: string | undefined): string {
  const named =
    given ?? SUITE_EXTENSIONS.map((extension) => `faultsieve.config${extension}`).find(existsSync) ?? 'shop';
  if (isBuiltIn(named)) return named;
  if (extname(named) === '' && !existsSync(named)) {
    throw unknownChoice('suite', named, [...BUILT_IN.keys(), `or the path of a ${SUITE_EXTENSIONS.join(', ')} file`]);
  }
  return resolve(named);
}

export async function loadSuite(reference: string): Promise<LoadedSuite> {
  const builtIn = BUILT_IN.get(reference);
  if (builtIn === undefined) return loadSuiteFile(reference);
  return { suite: (await builtIn()).default as Suite, folder: process.cwd() };
}
