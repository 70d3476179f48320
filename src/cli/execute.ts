import { type Ending, endingOfError, gravest } from '../api/outcome.ts';
import { Halt, UsageError } from '../record/errors.ts';
import { noteEnvironment } from '../record/secrets/environment.ts';
import { EXIT } from './exit.ts';
import { instantAnswer } from './overview.ts';
import { flushStderr, flushStdout, print, tell } from './streams.ts';

/** Tells the user what went wrong. */
export function explain(error: unknown): Ending {
  // A system error names its cause. Anything else is a bug, and its stack is what a report of it needs.
  const isExplained =
    error instanceof UsageError || error instanceof Halt || (error instanceof Error && 'code' in error);
  const text = isExplained ? error.message : error instanceof Error ? (error.stack ?? error.message) : String(error);
  tell(`faultsieve: ${text}`);
  return endingOfError(error);
}

async function carryOut(words: readonly string[]): Promise<Ending> {
  noteEnvironment();
  // An MCP client waits for the proxy at each of its own starts.
  const proxied = words[0] === 'proxy' && (await import('./commands/proxy.ts')).runWithoutYargs(words.slice(1));
  if (proxied) return proxied;
  const answer = instantAnswer(words);
  if (answer === undefined) return (await import('./dispatch.ts')).dispatch(words);
  print(answer);
  return 'done';
}

/** Runs one command line, and waits until its output is out. Ending the process is left to the caller. */
export async function execute(words: readonly string[]): Promise<number> {
  const ending = await carryOut(words).catch(explain);
  const flushed = await flushStdout().then(() => ending, explain);
  await flushStderr();
  return EXIT[gravest([ending, flushed])];
}
