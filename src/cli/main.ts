#!/usr/bin/env node
import { type Ending, endingOfError, gravest } from '../api/outcome.ts';
import { Halt, UsageError } from '../record/errors.ts';
import { noteEnvironment } from '../record/secrets/environment.ts';
import { EXIT } from './exit.ts';
import { instantAnswer } from './overview.ts';
import { flushStderr, flushStdout, print, tell, watchStreams } from './streams.ts';

function explain(error: unknown): Ending {
  // A system error names its cause. Anything else is a bug, and its stack is what a report of it needs.
  const isExplained =
    error instanceof UsageError || error instanceof Halt || (error instanceof Error && 'code' in error);
  const text = isExplained ? error.message : error instanceof Error ? (error.stack ?? error.message) : String(error);
  tell(`faultsieve: ${text}`);
  return endingOfError(error);
}

async function main(words: readonly string[]): Promise<Ending> {
  noteEnvironment();
  // An MCP client waits for the proxy at each of its own starts.
  const proxied = words[0] === 'proxy' && (await import('./commands/proxy.ts')).runWithoutYargs(words.slice(1));
  if (proxied) return proxied;
  const answer = instantAnswer(words);
  if (answer === undefined) return (await import('./dispatch.ts')).dispatch(words);
  print(answer);
  return 'done';
}

watchStreams();
// Node would exit with 1, which means that the gate failed.
process.on('uncaughtException', (error) => process.exit(EXIT[explain(error)]));
process.on('unhandledRejection', (error) => {
  tell('faultsieve: A promise failed, and nothing waited for it. The suite and its agent must await what they start.');
  throw error;
});
// Stands if the event loop runs dry before a command has ended.
process.exitCode = EXIT.error;
// An agent that runs in this process may end it, and its 0 or 1 would read as the gate's verdict.
function objectToEarlyExit(code: number): void {
  if (code !== EXIT.done && code !== EXIT.gateFailed) return;
  tell('faultsieve: The suite or its agent called process.exit before the command had ended. Throw or return instead.');
  process.exitCode = EXIT.error;
}
process.on('exit', objectToEarlyExit);

const ending = await main(process.argv.slice(2)).catch(explain);
const flushed = await flushStdout().then(() => ending, explain);
await flushStderr();
process.off('exit', objectToEarlyExit);
// A suite may have left a timer or a socket open.
process.exit(EXIT[gravest([ending, flushed])]);
