/** Where a campaign stands, for whoever shows it. */
export class Progress {
  step = 'starting';
  /** Trials of this step. */
  done = 0;
  expected = 0;
  /** The budget's own count, which moves while a slow trial is still under way. */
  spent: { readonly calls: number } = { calls: 0 };
  /** Causes suspected so far; once confirming has begun, findings that fresh trials bear out. */
  findings = 0;
  onStep: (() => void) | undefined;
  #stepStartMs = Date.now();

  begin(step: string, expected: number): void {
    this.step = step;
    this.done = 0;
    this.expected = expected;
    this.#stepStartMs = Date.now();
    this.onStep?.();
  }

  finishTrial(): void {
    this.done++;
    this.expected = Math.max(this.expected, this.done);
  }

  /** For this step, at its pace so far. */
  get secondsLeft(): number | undefined {
    if (this.done === 0) return undefined;
    return (((Date.now() - this.#stepStartMs) / 1000) * (this.expected - this.done)) / this.done;
  }
}
