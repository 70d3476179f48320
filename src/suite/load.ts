import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, extname, resolve } from 'node:path';
import { messageOf, UsageError } from '../record/errors.ts';
import { noteOrigin } from './fingerprint.ts';
import { importSuite } from './import-suite.ts';
import type { LoadedSuite, Suite } from './suite.ts';
import { validateSuite } from './validate.ts';

export const SUITE_EXTENSIONS: readonly string[] = ['.ts', '.mts', '.js', '.mjs'];

interface Module {
  default?: unknown;
}

/** The default export of TypeScript that was compiled to CommonJS is one level down. */
function defaultExportOf(module: Module): unknown {
  const exported = module.default as Module | null | undefined;
  return exported?.default ?? exported;
}

/** Lets `setup` find the files that lie beside the suite, whatever the working folder is. */
function placedIn(folder: string, suite: Suite): Suite {
  return suite.setup === undefined ? suite : { ...suite, setup: (context) => suite.setup?.({ ...context, folder }) };
}

export async function loadSuiteFile(path: string): Promise<LoadedSuite> {
  if (!existsSync(path)) throw new UsageError(`The suite file ${path} does not exist.`);
  if (!SUITE_EXTENSIONS.includes(extname(path))) {
    throw new UsageError(`The suite ${path} must be a file that ends in ${SUITE_EXTENSIONS.join(', ')}.`);
  }
  const unloadable = (error: unknown): never => {
    throw new UsageError(`The suite ${path} could not be loaded: ${messageOf(error)}`);
  };
  const text = await readFile(path, 'utf8').catch(unloadable);
  const exported = defaultExportOf(await importSuite(path, text).catch(unloadable));
  if (exported === undefined) throw new UsageError(`The suite ${path} has no default export.`);
  const folder = dirname(resolve(path));
  const loaded = { suite: placedIn(folder, validateSuite(exported, path)), folder };
  noteOrigin(loaded, text);
  return loaded;
}
