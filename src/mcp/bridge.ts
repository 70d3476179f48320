import { createRequire } from 'node:module';
import { extname } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

/** The command of a stdio server that passes everything on to a Streamable HTTP URL, and holds no state. */
export function bridgeCommand(url: string): string[] {
  const extension = extname(fileURLToPath(import.meta.url));
  const script = fileURLToPath(new URL(`bridge-main${extension}`, import.meta.url));
  // Run from the sources, the script is TypeScript.
  const loader =
    extension === '.ts' ? ['--import', pathToFileURL(createRequire(import.meta.url).resolve('tsx')).href] : [];
  return [process.execPath, ...loader, script, url];
}
