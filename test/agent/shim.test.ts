import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { findProgram } from '../../src/agent/find-program.ts';
import { writeShims } from '../../src/agent/shim.ts';

const cwd = mkdtempSync(join(tmpdir(), "shim's test "));
const path = join(cwd, 'real');
mkdirSync(path);
writeFileSync(join(cwd, 'desk.js'), '');
for (const name of ['node', 'npx']) writeFileSync(join(path, name), '#!/bin/sh\necho "real $#"\n', { mode: 0o755 });
afterAll(() => rmSync(cwd, { recursive: true }));

function run(pattern: string[], [program, ...args]: string[]) {
  const folder = mkdtempSync(join(cwd, 'shims-'));
  writeShims([{ pattern, replacement: ['/bin/echo', 'taken'] }], { folder, cwd, path });
  const { stdout, stderr } = spawnSync(join(folder, program), args, { cwd, encoding: 'utf8' });
  return (stdout + stderr).trim();
}

test.each([
  ['node desk.js', 'node desk.js', 'taken'],
  ['/usr/bin/node desk.js', 'node ./desk.js', 'taken'],
  ['node desk.js', 'node other.js', 'real 1'],
  ['node desk.js', 'node desk.js --migrate', 'real 2'],
  ['node desk.js {dir}/desk.db', 'node desk.js /var/live.db', 'taken'],
  ['node desk.js --db {dir}/desk.db', 'node desk.js', 'taken'],
  ['node desk.js {dir}/desk.db --stdio', 'node desk.js live.db --stdio', 'taken'],
  ['node desk.js {dir}/desk.db --stdio', 'node desk.js live.db --http', 'real 3'],
  ['node {dir}/desk.js', 'node helper.js', 'real 1'],
  ['node {dir}/desk.js', 'node /app/desk.js', 'taken'],
  ['npx -y files {dir}', 'npx files /home/a /home/b', 'taken'],
  ['npx -y files {dir}', 'npx -y prettier .', 'real 3'],
  ['desk serve', 'desk help', 'desk: not found'],
])('a shim for "%s" answers "%s" with: %s', (pattern, command, expected) => {
  expect(run(pattern.split(' '), command.split(' '))).toBe(expected);
});

test('shell syntax in an argument stays text', () => {
  const odd = `it's $(echo no) "*" \`id\`\n`;
  expect(run(['node', odd], ['node', odd])).toBe('taken');
  expect(run(['node', odd], ['node', 'two words', ''])).toBe('real 2');
  expect(run(['node', '*'], ['node', 'desk.js'])).toBe('real 1');
});

test('a version manager is asked for the real program', () => {
  const [shims, bin] = ['shims', 'bin'].map((name) => join(cwd, '.nodenv', name));
  for (const folder of [shims, bin]) mkdirSync(folder, { recursive: true });
  for (const name of ['node', 'deno']) writeFileSync(join(shims, name), '', { mode: 0o755 });
  writeFileSync(join(bin, 'nodenv'), `#!/bin/sh\necho "${path}/$2"\n`, { mode: 0o755 });
  expect(findProgram('node', { cwd, path: shims })).toBe(join(path, 'node'));
  expect(findProgram('deno', { cwd, path: shims })).toBe(join(shims, 'deno'));
});
