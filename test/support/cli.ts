import { type ChildProcess, spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { runWarm } from './warm/pool.ts';

/** The built command, which `npm test` builds first. */
export const BIN = fileURLToPath(new URL('../../dist/src/cli/main.js', import.meta.url));

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
  // biome-ignore lint/suspicious/noExplicitAny: tests read whatever document the command printed
  readonly json: any;
}

export interface CliOptions {
  cwd: string;
  env?: Record<string, string>;
}

/** A fresh folder with these files, removed after the test. */
export function scratchFolder(files: Record<string, string | Buffer> = {}): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'fs-test-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** Without the developer's own endpoint, model or key. */
function environmentWith(env: CliOptions['env']): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(OPENAI|ANTHROPIC)_/.test(name));
  return { ...Object.fromEntries(inherited), ...env };
}

function withJson({ code, stdout, stderr }: Omit<Finished, 'json'>): Finished {
  return {
    code,
    stdout,
    stderr,
    get json() {
      if (stdout === '') throw new Error(`The command printed no JSON. Its stderr:\n${stderr}`);
      return JSON.parse(stdout);
    },
  };
}

/** Starts the command in a process of its own. */
export function startCli(
  args: string[],
  { cwd, env }: CliOptions,
): { child: ChildProcess; finished: Promise<Finished> } {
  const child = spawn(process.execPath, [BIN, ...args], { cwd, env: environmentWith(env) });
  let [stdout, stderr] = ['', ''];
  child.stdout.setEncoding('utf8').on('data', (text) => {
    stdout += text;
  });
  child.stderr.setEncoding('utf8').on('data', (text) => {
    stderr += text;
  });
  const finished = new Promise<Finished>((resolve) => {
    child.on('close', (code) => resolve(withJson({ code, stdout, stderr })));
  });
  return { child, finished };
}

/** For what a used process could hide: how the process ends, and which secrets the command finds by itself. */
export function coldCli(args: string[], options: CliOptions): Promise<Finished> {
  return startCli(args, options).finished;
}

/** Runs the command in a process that may have run others for this test file, which saves most of a second. */
export async function cli(args: string[], { cwd, env }: CliOptions): Promise<Finished> {
  return withJson(await runWarm(args, cwd, environmentWith(env)));
}
