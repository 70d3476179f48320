/** Where a campaign stands, for whoever shows it. */
export class Progress {
  step = 'starting';
  /** Trials of this step. */
  done = 0;
  expected = 0;
  /** The budget's own count, which moves while a slow trial is still under way. */
  spent: { readonly calls: number } = { calls: 0 };
  callCap = Number.POSITIVE_INFINITY;
  /** Causes suspected so far; once confirming has begun, findings that fresh trials bear out. */
  findings = 0;
  onStep: (() => void) | undefined;
  #stepStartMs = Date.now();
  #callsBeforeStep = 0;

  begin(step: string, expected: number): void {
    this.step = step;
    this.done = 0;
    this.expected = expected;
    this.#stepStartMs = Date.now();
    this.#callsBeforeStep = this.spent.calls;
    this.onStep?.();
  }

  finishTrial(): void {
    this.done++;
    this.expected = Math.max(this.expected, this.done);
  }

  /** For this step, at its pace so far, or until the cap if that comes first. */
  get secondsLeft(): number | undefined {
    if (this.done === 0) return undefined;
    const { calls } = this.spent;
    const bought = calls - this.#callsBeforeStep;
    const untilCap = bought > 0 ? Math.max(0, this.callCap - calls) / bought : Number.POSITIVE_INFINITY;
    return ((Date.now() - this.#stepStartMs) / 1000) * Math.min((this.expected - this.done) / this.done, untilCap);
  }
}
