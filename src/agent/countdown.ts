/** Calls `onExpiry` once it has run for its whole time, however often it was paused. */
export class Countdown {
  readonly #onExpiry: () => void;
  #leftMs: number;
  #running: { since: number; timer: NodeJS.Timeout } | undefined;

  constructor(ms: number, onExpiry: () => void) {
    this.#leftMs = ms;
    this.#onExpiry = onExpiry;
  }

  run(): void {
    this.#running ??= { since: performance.now(), timer: setTimeout(this.#onExpiry, Math.max(0, this.#leftMs)) };
  }

  pause(): void {
    if (this.#running === undefined) return;
    clearTimeout(this.#running.timer);
    this.#leftMs -= performance.now() - this.#running.since;
    this.#running = undefined;
  }
}
