#!/usr/bin/env node
import { execute, explain } from './execute.ts';
import { EXIT } from './exit.ts';
import { tell, watchStreams } from './streams.ts';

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

const code = await execute(process.argv.slice(2));
process.off('exit', objectToEarlyExit);
// A suite may have left a timer or a socket open.
process.exit(code);
