/** Runs each page's commands in an empty folder, with loopback stand-ins for the model and Redis. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import type { SimulatedModel } from '../../src/index.ts';
import shop from '../../tasks/shop/index.ts';
import { hasRedis, startRedis } from '../queue/redis-server.ts';
import { BIN, cli, scratchFolder } from '../support/cli.ts';
import { startModelServer } from '../support/model-server.ts';
import { blocksOf, commandsOf, MANUAL, textOf } from './pages.ts';

/** Its commands need the real model, and hours. */
const NOT_RUN = 'docs/study.md';
const QUICK_START = 'README.md';
const CAPPED = 3;

/** What a page presumes that its reader has. */
const FILES: Record<string, Record<string, string>> = {
  'docs/your-agent.md': {
    'agent.js': textOf('test/docs/fixtures/agent.mjs'),
    'billing-server.js': textOf('test/docs/fixtures/billing-server.mjs'),
    'ledger.json': textOf('examples/openai-agents/ledger.json'),
    'package.json': '{ "type": "module" }',
  },
  'docs/batch.md': { 'grid.yaml': blocksOf('docs/batch.md', 'yaml')[0] ?? '' },
};

/** The judge of claims and the stand-in agent ask without tools. */
const model: SimulatedModel = (request, random) =>
  request.tools === undefined ? 'No.' : (shop.simulated?.careless?.(request, random) ?? '');

/** Lines with a job, a pipe, a redirection or a server's command. */
const NEEDS_SHELL = /[&|<>;]| -- /;

// One environment for all pages, so that they can share a process.
const bin = mkdtempSync(join(tmpdir(), 'fs-bin-'));
writeFileSync(join(bin, 'faultsieve'), `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"`, { mode: 0o755 });
const server = await startModelServer(model, { keep: false });
const env = {
  PATH: `${bin}:${process.env.PATH}`,
  OPENAI_BASE_URL: server.url,
  ANTHROPIC_BASE_URL: new URL(server.url).origin,
  ANTHROPIC_API_KEY: 'test-key',
};
afterAll(async () => {
  rmSync(bin, { recursive: true });
  await server.close();
});

async function inShell(line: string, cwd: string) {
  const child = spawn('sh', ['-c', `exec ${line.replace(/&$/, '')}`], { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
  onTestFinished(() => void child.kill());
  if (line.endsWith('&')) return { code: 0, stdout: '', stderr: '' };
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { code, stdout, stderr };
}

/** The shell only splits the line into words. */
async function inWarmProcess(line: string, cwd: string) {
  const { stdout } = await inShell(`printf '%s\\0' ${line}`, cwd);
  return cli(stdout.split('\0').slice(1, -1), { cwd, env });
}

async function withOwnRedis(commands: string[]): Promise<string[]> {
  if (!commands.some((line) => line.includes('--redis'))) return commands;
  if (!hasRedis && process.env.FAULTSIEVE_REQUIRE_ALL !== '1')
    return commands.filter((line) => !line.includes('--redis'));
  const redis = await startRedis();
  onTestFinished(() => redis.stop());
  return commands.map((line) => line.replace(/redis:\/\/\S+/, redis.url));
}

test.each(MANUAL.filter((page) => page !== NOT_RUN && commandsOf(page).length > 0))(
  'the commands of %s work, and print what it shows',
  async (page) => {
    const commands = await withOwnRedis(commandsOf(page));
    const cwd = scratchFolder(FILES[page]);
    let printed = '';
    for (const line of commands) {
      const run = page === QUICK_START || NEEDS_SHELL.test(line) ? inShell : inWarmProcess;
      const { code, stdout, stderr } = await run(line, cwd);
      const allowed = stderr.includes('cap of --budget-calls') ? [0, CAPPED] : [0];
      expect(allowed, `${line}\n${stdout}${stderr}`).toContain(code);
      printed += stdout;
    }
    for (const shown of blocksOf(page, 'text').flatMap((block) => block.split('\n'))) {
      expect(printed).toContain(shown.replace(/ …$/, ''));
    }
  },
);
