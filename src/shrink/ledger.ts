import type { Count } from '../stats/count.ts';

/** `stop` means that the budget has ended and the trial did not run. */
export type Verdict = 'fail' | 'pass' | 'stop';

/** A plan with the pooled count of all its trials. */
export interface Entry<T> extends Count {
  readonly items: readonly T[];
}

/** Unwinds a shrink from wherever it asked for one trial too many. */
export class OutOfTrials extends Error {}

/** Runs the trials and pools their verdicts by key, so that none is paid for and then forgotten. */
export class Ledger<T> {
  /** The plans that have had a trial, in the order of their first. */
  readonly tried: Entry<T>[] = [];
  trials = 0;
  private readonly byKey = new Map<string, Entry<T>>();

  constructor(
    private readonly source: { key(subset: readonly T[]): string; trial(subset: readonly T[]): Promise<Verdict> },
    private readonly maxTrials: number,
  ) {}

  /** The one entry of all plans that share a key with `items`. */
  entry(items: readonly T[]): Entry<T> {
    const key = this.source.key(items);
    const entry = this.byKey.get(key) ?? { items, failed: 0, trials: 0 };
    this.byKey.set(key, entry);
    return entry;
  }

  async run(entry: Entry<T>): Promise<void> {
    const verdict = this.trials < this.maxTrials ? await this.source.trial(entry.items) : 'stop';
    if (verdict === 'stop') throw new OutOfTrials();
    if (entry.trials === 0) this.tried.push(entry);
    this.trials++;
    entry.trials++;
    if (verdict === 'fail') entry.failed++;
  }

  /** Whether some plan has both failed and passed. */
  get sawNoise(): boolean {
    return this.tried.some(({ failed, trials }) => failed > 0 && failed < trials);
  }
}
