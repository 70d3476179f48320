import { AsyncLocalStorage } from 'node:async_hooks';

/** Holds what a suite's trials have in common, such as a running service, until the command ends. */
export class Lifetime {
  readonly #kept = new Map<unknown, unknown>();
  readonly #duties: (() => unknown)[] = [];

  /** The one value under this key, made when it is first asked for. */
  once<T>(key: unknown, make: () => T): T {
    if (!this.#kept.has(key)) this.#kept.set(key, make());
    return this.#kept.get(key) as T;
  }

  atEnd(duty: () => unknown): void {
    this.#duties.push(duty);
  }

  /** Does every duty after the work, latest first, however it ends. The first error is the one thrown. */
  async endAfter<T>(work: () => Promise<T>): Promise<T> {
    const [outcome] = await Promise.allSettled([work()]);
    const errors = outcome.status === 'rejected' ? [outcome.reason] : [];
    for (const duty of this.#duties.splice(0).reverse()) {
      try {
        await duty();
      } catch (error) {
        errors.push(error);
      }
    }
    if (outcome.status === 'rejected' || errors.length > 0) throw errors[0];
    return outcome.value;
  }
}

/** Tracking a context slows every promise of the process, so only a command that begins beside another has one. */
const overlapping = new AsyncLocalStorage<Lifetime>();
let first: Lifetime | undefined;
let running = 0;

/** Runs one command or library call. A program may have several under way, and each ends only what it began. */
export async function asOneCommand<T>(work: () => Promise<T>): Promise<T> {
  const lifetime = new Lifetime();
  if (running++ === 0) first = lifetime;
  try {
    return await lifetime.endAfter(first === lifetime ? work : () => overlapping.run(lifetime, work));
  } finally {
    if (first === lifetime) first = undefined;
    if (--running === 0) overlapping.disable();
  }
}

/** The same however often the running command opens this suite, as it does for each arm or case. */
export function lifetimeOfSuite(reference: string): Lifetime | undefined {
  const command = overlapping.getStore() ?? first;
  return command?.once(reference, () => {
    const lifetime = new Lifetime();
    command.atEnd(() => lifetime.endAfter(async () => {}));
    return lifetime;
  });
}
