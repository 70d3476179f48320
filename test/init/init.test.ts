import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { parseCommandLine } from '../../src/api/init/words.ts';
import { Injector } from '../../src/fault/injector.ts';
import { openStage } from '../../src/trial/stage.ts';
import { FIXTURES, notesSuite } from '../agent/trial.ts';
import { cli } from '../support/cli.ts';

const root = mkdtempSync(join(tmpdir(), 'init test '));
afterAll(() => rmSync(root, { recursive: true }));

/** A folder with an agent and a server, where the package is not installed. */
function project(files: Record<string, string> = {}) {
  const cwd = mkdtempSync(join(root, "ann's "));
  cpSync(FIXTURES, cwd, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const run = (...args: string[]) => cli(args, { cwd });
  return {
    run,
    has: (name: string) => existsSync(join(cwd, name)),
    read: (name: string) => readFileSync(join(cwd, name), 'utf8'),
    async trial(plan: string) {
      const { stdout, stderr } = await run('try', '--task', 'task_1', '--plan', plan, '--json');
      expect(stdout, stderr).not.toBe('');
      return JSON.parse(stdout).trials[0];
    },
  };
}

const PRELUDE = "import { connect, overStdio } from './agent.mjs'; import fs from 'node:fs';";

test('an agent with a hard-coded server gets a finding with no edit, key or model, and its data stays', async () => {
  const { run, trial, read } = project({
    'notes.txt': 'eggs\n',
    'main.mjs': `${PRELUDE} const add = () => overStdio('node', ['notes-server.mjs', 'notes.txt']);
      if (/Error/.test(await add())) await add(); console.log(process.argv[2]);`,
  });
  const prompt = `It's "milk" \\ \`x\`\n{dir}`;
  const made = await run(
    'init',
    '--agent',
    'node main.mjs',
    '--server',
    'node notes-server.mjs notes.txt',
    '--prompt',
    prompt,
  );
  expect(made.stdout).toMatch(/add_note\(text\)[\s\S]*own copy of notes\.txt/);
  expect(await trial('add_note#0:fail_after')).toMatchObject({
    answer: prompt,
    violations: [{ check: 'no_duplicate_write' }],
  });
  expect(read('notes.txt')).toBe('eggs\n');
});

test("the MCP configuration in an agent's command is followed, and its tokens are not copied", async () => {
  const notes = {
    command: 'sh',
    args: ['-c', 'test "$TOKEN" && exec node notes-server.mjs "$FILE"'],
    env: { TOKEN: 't0p-secret', FILE: 'n.txt' },
  };
  const { run, trial, read, has } = project({
    'mcp.json': `\uFEFF${JSON.stringify({ mcpServers: { 'my notes': notes, off: { disabled: true } } })}`,
    'main.mjs': `${PRELUDE} const { command, args } = JSON.parse(fs.readFileSync(process.argv[2])).mcpServers['my notes'];
      console.log(await overStdio(command, args));`,
  });
  expect((await run('init', '--agent', 'node main.mjs mcp.json {prompt}')).stderr).toBe('');
  expect(read('faultsieve.config.ts')).not.toContain('t0p-secret');
  expect(await trial('')).toMatchObject({ outcome: 'pass', calls: [{ tool: 'add_note', ran: true }] });
  expect(has('n.txt')).toBe(false);
});

test('an agent alone gets sample tools', async () => {
  const { run, trial } = project({ 'main.mjs': `${PRELUDE} await connect(); console.log('hello');` });
  expect((await run('init', '--agent', 'node main.mjs')).stdout).toMatch(/sample tools/);
  expect(await trial('')).toMatchObject({ outcome: 'pass', answer: 'hello' });
});

test('a server given by URL gets no call before consent', async () => {
  const suite = notesSuite();
  const stage = await openStage({ suite, folder: root }, suite.tasks[0]);
  try {
    const { url } = await stage.serve(new Injector([]));
    const { run } = project({
      'main.mjs': `${PRELUDE} const [{ command, args }] = Object.values(JSON.parse(fs.readFileSync(process.env.FAULTSIEVE_MCP_CONFIG)).mcpServers);
        await overStdio(command, args);`,
    });
    expect((await run('init', '--agent', 'node main.mjs', '--server', url)).stdout).toMatch(/--allow-real-writes/);
    const attempt = ['try', '--task', 'task_1', '--plan', ''];
    expect(await run(...attempt)).toMatchObject({ code: 2, stderr: expect.stringContaining('--allow-real-writes') });
    expect(await stage.snapshot()).toEqual([]);
    await run(...attempt, '--allow-real-writes');
    expect(await stage.snapshot()).toEqual(['milk']);
  } finally {
    await stage.close();
  }
});

test('an existing suite is replaced only with --force', async () => {
  const { run, read } = project({ 'faultsieve.config.ts': 'mine' });
  const server = ['--', 'node', 'notes-server.mjs', 'notes'];
  expect(await run('init', ...server)).toMatchObject({ code: 2, stderr: expect.stringContaining('--force') });
  expect(read('faultsieve.config.ts')).toBe('mine');
  expect((await run('init', '--force', ...server)).stdout).toMatch(/write to the real data of notes-server/);
  expect(read('faultsieve.config.ts')).toContain("command: ['node', 'notes-server.mjs', 'notes']");
});

test.each([
  [[], /Say what to test/],
  [['--server', 'node absent.js'], /server absent[\s\S]*Cannot find module[\s\S]*Nothing was written/],
  [['--mcp-config', 'broken.json'], /broken\.json is not JSON/],
  [['--mcp-config', 'bad.json'], /server a in bad\.json cannot be used: args/],
])('init %j is refused, and writes nothing', async (args, message) => {
  const { run, has } = project({ 'broken.json': '{,', 'bad.json': '{"mcpServers":{"a":{"command":"x","args":"y"}}}' });
  expect(await run('init', ...args)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  expect(has('faultsieve.config.ts')).toBe(false);
});

test('a command line is split as a shell would split it', () => {
  expect(parseCommandLine(`A=1 B="x y" run  'a;b' c\\ d "e\\"f" '' --k='{prompt}' C=2`, 'agent')).toEqual({
    env: { A: '1', B: 'x y' },
    command: ['run', 'a;b', 'c d', 'e"f', '', '--k={prompt}', 'C=2'],
  });
  expect(() => parseCommandLine('a && b', 'agent')).toThrow(/--agent has the shell character &/);
  expect(() => parseCommandLine('a "b', 'agent')).toThrow(/unclosed "/);
  expect(() => parseCommandLine(' ', 'server')).toThrow(/names no program/);
});
