import { readFileSync } from 'node:fs';
import { onTestFinished } from 'vitest';
import desk from '../fixtures/desk.mjs';
import { cli, scratchFolder, startCli } from '../support/cli.ts';
import { startModelServer } from '../support/model-server.ts';

/** The lending desk in a folder of its own, with its model behind a loopback server whose `trouble` a test may set. */
export async function servedDesk(options = {}) {
  const cwd = scratchFolder({ 'desk.mjs': readFileSync(new URL('../fixtures/desk.mjs', import.meta.url)) });
  const control = { trouble: (_request) => undefined };
  const server = await startModelServer(desk, { ...options, intercept: (request) => control.trouble(request) });
  onTestFinished(() => server.close());
  const served = ['--suite', 'desk.mjs', '--model', 'blind', '--base-url', server.url];
  const small = ['--faults', 'core', '--pairs', '20', '--guided-trials', '20'];
  const runWords = (name, ...flags) => ['run', ...served, ...small, '--json', '--name', name, ...flags];
  return {
    cwd,
    server,
    control,
    runWords,
    run: (name, ...flags) => cli(runWords(name, ...flags), { cwd }),
    start: (words) => startCli(words, { cwd }),
    resume: (name, ...flags) => cli(['resume', name, '--json', ...flags], { cwd }),
  };
}
