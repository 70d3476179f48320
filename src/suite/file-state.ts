import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { type Json, type JsonObject, parseJson } from '../record/json.ts';
import { readTables, type StateHooks } from './sqlite-state.ts';

const SQLITE_HEADER = 'SQLite format 3\0';

async function contentOf(path: string): Promise<Json> {
  if (!existsSync(path)) return null;
  const bytes = readFileSync(path);
  if (bytes.toString('latin1', 0, SQLITE_HEADER.length) === SQLITE_HEADER) return readTables(path);
  const text = bytes.toString().replace(/^\uFEFF/, '');
  return (path.endsWith('.json') ? parseJson(text) : undefined) ?? text;
}

/** Not `copyFile`, which would carry over the read-only mode of a guarded original. */
function copy(from: string, to: string): void {
  writeFileSync(to, readFileSync(from));
}

/**
 * `setup` and `snapshot` for servers that keep their state in files. Each key is a file in `{dir}`, which starts as
 * a copy of the file that its value names, or is absent for null. The state has each file's tables, JSON or text.
 */
export function fileState<State = JsonObject>(files: Record<string, string | null>): StateHooks<State> {
  return {
    async setup({ dir, folder = '.' }) {
      for (const [name, source] of Object.entries(files)) {
        const target = join(dir, name);
        mkdirSync(dirname(target), { recursive: true });
        if (source === null) continue;
        const original = resolve(folder, source);
        copy(original, target);
        // The latest rows of a SQLite file may still be in its log.
        if (existsSync(`${original}-wal`)) copy(`${original}-wal`, `${target}-wal`);
      }
    },
    async snapshot({ dir }) {
      const contents = Object.keys(files).map(async (name) => [name, await contentOf(join(dir, name))]);
      return Object.fromEntries(await Promise.all(contents));
    },
  };
}
