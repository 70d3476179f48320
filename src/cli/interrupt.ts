import { setMaxListeners } from 'node:events';
import { Halt } from '../record/errors.ts';
import { EXIT } from './exit.ts';

/** npm passes Ctrl-C on to a child that has had it from the terminal already. */
const ECHO_MS = 1000;

/** Aborts on Ctrl-C, so that work can stop in good order. A second Ctrl-C does not wait for that. */
export function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  let firstMs: number | undefined;
  const interrupt = (): void => {
    firstMs ??= Date.now();
    if (Date.now() - firstMs > ECHO_MS) process.exit(EXIT.interrupted);
    controller.abort(new Halt('interrupted', 'Interrupted.'));
  };
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, interrupt);
  // Every request and child process under way listens to this one signal.
  setMaxListeners(0, controller.signal);
  return controller.signal;
}
