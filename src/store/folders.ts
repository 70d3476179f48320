import { mkdirSync, realpathSync } from 'node:fs';
import { isAbsolute } from 'node:path';

function workingFolderIsGone(): boolean {
  try {
    // Not process.cwd(), which answers from a cache.
    realpathSync.native('.');
    return false;
  } catch (error) {
    return error instanceof Error && 'code' in error && error.code === 'ENOENT';
  }
}

/** Makes a folder and those above it. */
export function makeFolders(path: string): void {
  // Node would try for ever, and be deaf to Ctrl-C meanwhile.
  if (!isAbsolute(path) && workingFolderIsGone()) throw new Error('the working folder has been deleted');
  mkdirSync(path, { recursive: true });
}
