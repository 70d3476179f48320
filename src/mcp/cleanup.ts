const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

interface Duty {
  run(): void;
  /** Also due at a signal that the program handles, and so may outlive. */
  atAnySignal: boolean;
}

const duties = new Set<Duty>();

/** Latest first, so that a process ends before the folder that it writes to is removed. */
function runAll(due: Duty[]): void {
  for (const duty of due.reverse()) {
    release(duty);
    try {
      duty.run();
    } catch {
      // The other duties are still owed, and nobody is left to tell.
    }
  }
}

function onExit(): void {
  runAll([...duties]);
}

function onSignal(signal: NodeJS.Signals): void {
  const handledElsewhere = process.listenerCount(signal) > 1;
  runAll([...duties].filter((duty) => duty.atAnySignal || !handledElsewhere));
  // Our listener took the place of the default action, and is gone now.
  if (!handledElsewhere) process.kill(process.pid, signal);
}

function release(duty: Duty): void {
  if (!duties.delete(duty) || duties.size > 0) return;
  process.off('exit', onExit);
  for (const signal of SIGNALS) process.off(signal, onSignal);
}

/** Has `run`, which must be synchronous, called when this process ends. The returned function withdraws it. */
export function atProcessEnd(run: () => void, { atAnySignal = false } = {}): () => void {
  if (duties.size === 0) {
    process.on('exit', onExit);
    // First in line, since a `once` listener of the program no longer counts after it has run.
    for (const signal of SIGNALS) process.prependListener(signal, onSignal);
  }
  const duty = { run, atAnySignal };
  duties.add(duty);
  return () => release(duty);
}
