// Lets `npm start`, `npm test` and an install from git work on a fresh clone, with no step before them.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const root = new URL('..', import.meta.url);
const { dependencies, devDependencies } = JSON.parse(readFileSync(new URL('package.json', root), 'utf8'));
const missing = Object.keys({ ...dependencies, ...devDependencies }).filter(
  (name) => !existsSync(new URL(`node_modules/${name}/package.json`, root)),
);

// `npm ci` runs `prepare`, and so this script, again.
if (missing.length > 0 && process.env.FAULTSIEVE_INSTALLING === undefined) {
  console.error('Installing dependencies. SQLite may have to be compiled, which takes about two minutes.');
  const { status } = spawnSync('npm', ['ci', '--include=dev', '--global=false', '--no-audit', '--no-fund'], {
    cwd: root,
    env: { ...process.env, FAULTSIEVE_INSTALLING: '1' },
    stdio: ['ignore', 2, 2],
    shell: process.platform === 'win32',
  });
  process.exit(status ?? 1);
}
