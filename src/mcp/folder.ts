import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { atProcessEnd } from './cleanup.ts';

export interface Folder {
  path: string;
  remove(): void;
}

/** A fresh empty folder that does not outlive this process. */
export function temporaryFolder(): Folder {
  // Servers report real paths, and a recording can hide only the path that we know.
  const path = mkdtempSync(join(realpathSync(tmpdir()), 'faultsieve-'));
  const erase = (): void => rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  const withdraw = atProcessEnd(erase);
  return {
    path,
    remove() {
      erase();
      withdraw();
    },
  };
}
