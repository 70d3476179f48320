import { spawnSync } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, resolve } from 'node:path';

interface Place {
  cwd: string;
  path: string;
}

/** The folder of a version manager's stand-ins, as in `~/.pyenv/shims`. */
const MANAGED = /(?:^|\/)\.?(pyenv|rbenv|nodenv|goenv|asdf|mise)\/shims$/;
const WHICH_TIMEOUT_MS = 10_000;

const unmanaged = new Map<string, string>();

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

function onPath(name: string, { path, cwd }: Place): string | undefined {
  return path
    .split(delimiter)
    .map((folder) => resolve(cwd, folder, name))
    .find(isExecutable);
}

function askManager(manager: string, standIn: string, { path, cwd }: Place): string {
  const command = onPath(manager, { cwd, path: [resolve(standIn, '../../bin'), path].join(delimiter) });
  if (command === undefined) return standIn;
  const env = { ...process.env, PATH: path };
  const asked = spawnSync(command, ['which', basename(standIn)], {
    cwd,
    env,
    encoding: 'utf8',
    timeout: WHICH_TIMEOUT_MS,
  });
  const real = asked.status === 0 ? asked.stdout.trim() : '';
  return isAbsolute(real) && isExecutable(real) ? real : standIn;
}

/** Looks through a version manager, which would put its own folder before our shims on the PATH of what it starts. */
export function findProgram(name: string, place: Place): string | undefined {
  const found = basename(name) === name ? onPath(name, place) : undefined;
  const manager = found && MANAGED.exec(dirname(found))?.[1];
  if (!found || !manager) return found;
  const key = `${found}\0${place.cwd}`;
  const real = unmanaged.get(key) ?? askManager(manager, found, place);
  unmanaged.set(key, real);
  return real;
}
