import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { isDeepStrictEqual } from 'node:util';

interface Runner {
  child: ChildProcess;
  /** Fixed for its life, so that no command knows a secret from another's environment. */
  env: NodeJS.ProcessEnv;
  isBusy: boolean;
}

/** Follows a command's output on each stream. */
const END = '<end of the command>';
const runners = new Set<Runner>();

function startRunner(cwd: string, env: NodeJS.ProcessEnv): Runner {
  const child = fork(new URL('runner.mjs', import.meta.url), [END], { cwd, env, execArgv: [], silent: true });
  const runner = { child, env, isBusy: false };
  runners.add(runner);
  child.on('exit', () => runners.delete(runner));
  return runner;
}

function outputOf(stream: Readable): Promise<string> {
  return new Promise((resolve) => {
    let text = '';
    const finish = (): void => {
      stream.off('data', take).off('end', finish);
      resolve(text.replace(END, ''));
    };
    const take = (chunk: string): void => {
      text += chunk;
      if (text.includes(END)) finish();
    };
    stream.setEncoding('utf8').on('data', take).on('end', finish);
  });
}

/** Undefined if the process ends instead. */
function codeFrom(child: ChildProcess): Promise<number | undefined> {
  return new Promise((resolve) => {
    const finish = (code?: number): void => {
      child.off('message', finish).off('disconnect', finish);
      resolve(code);
    };
    child.on('message', finish).on('disconnect', finish);
  });
}

/** Commands that overlap get a process each, as they would from a shell. */
export async function runWarm(args: string[], cwd: string, env: NodeJS.ProcessEnv) {
  const runner = [...runners].find((one) => !one.isBusy && isDeepStrictEqual(one.env, env)) ?? startRunner(cwd, env);
  const { child } = runner;
  runner.isBusy = true;
  child.send({ args, cwd });
  const [code, stdout, stderr] = await Promise.all([
    codeFrom(child),
    outputOf(child.stdout as Readable),
    outputOf(child.stderr as Readable),
  ]);
  if (code === undefined) throw new Error(`The command ended its process. If it should, use coldCli.\n${stderr}`);
  runner.isBusy = false;
  return { code, stdout, stderr };
}

export async function endRunners(): Promise<void> {
  const ended = [...runners].map(({ child, isBusy }) => {
    if (isBusy) child.kill('SIGKILL');
    else child.disconnect();
    return once(child, 'exit');
  });
  await Promise.all(ended);
}
