import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Limits } from '../../record/settings.ts';

/** Replies in a row that earn back one request in flight. */
const REPLIES_PER_STEP = 10;
/** Requests arrive less evenly than they leave, and the provider counts arrivals. */
const RPM_MARGIN = 1.02;

/** Decides when an attempt may go out: how many at once, how many a minute, and none while the provider says wait. */
export class Pacer {
  readonly #ceiling: number;
  readonly #gapMs: number;
  readonly #slots: LimitFunction;
  readonly #turnstile = pLimit(1);
  #notBefore = 0;
  #lastCutAt = 0;
  #streak = 0;

  constructor({ concurrency, rpm }: Pick<Limits, 'concurrency' | 'rpm'>) {
    this.#ceiling = concurrency;
    this.#gapMs = rpm === null ? 0 : (RPM_MARGIN * 60_000) / rpm;
    this.#slots = pLimit(concurrency);
  }

  run<T>(attempt: () => Promise<T>, signal: AbortSignal): Promise<T> {
    return this.#slots(async () => {
      if (this.#gapMs > 0 || this.#notBefore > performance.now()) await this.#turnstile(() => this.#awaitTurn(signal));
      signal.throwIfAborted();
      return attempt();
    });
  }

  succeeded(): void {
    if (this.#slots.concurrency === this.#ceiling || ++this.#streak < REPLIES_PER_STEP) return;
    this.#streak = 0;
    this.#slots.concurrency++;
  }

  /** Halves the requests in flight, once for all those that were sent together. */
  throttled(sentAt: number, waitMs = 0): void {
    const now = performance.now();
    this.#streak = 0;
    this.#notBefore = Math.max(this.#notBefore, now + waitMs);
    if (sentAt < this.#lastCutAt) return;
    this.#lastCutAt = now;
    this.#slots.concurrency = Math.ceil(this.#slots.concurrency / 2);
  }

  async #awaitTurn(signal: AbortSignal): Promise<void> {
    while (this.#notBefore > performance.now()) {
      await sleep(Math.ceil(this.#notBefore - performance.now()), undefined, { signal });
    }
    signal.throwIfAborted();
    this.#notBefore = performance.now() + this.#gapMs;
  }
}
