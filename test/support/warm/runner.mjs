// Runs the built command for one message after another, as main.ts does once.
import { register } from 'node:module';
import { execute } from '../../../dist/src/cli/execute.js';

const [end] = process.argv.slice(2);
// Bound now, since a command diverts them.
const writers = [process.stdout, process.stderr].map((stream) => stream.write.bind(stream));
/** A command listens to these until its process ends. */
const EVENTS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'beforeExit', 'error'];
const commandsDone = new Int32Array(new SharedArrayBuffer(4));

process.on('disconnect', () => process.exit());
process.on('message', async ({ args, cwd }) => {
  // First, since the hooks' thread hangs if it starts in a folder that is gone.
  process.chdir(cwd);
  // Not before the second command, since hooks slow every import.
  if (commandsDone[0] === 1) register('./fresh-suites.mjs', import.meta.url, { data: commandsDone });
  const code = await execute(args);
  Atomics.add(commandsDone, 0, 1);
  for (const event of EVENTS) process.removeAllListeners(event);
  for (const write of writers) write(end);
  process.send(code);
});
