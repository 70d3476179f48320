import type { Count } from '../stats/count.ts';
import type { Asking } from './asking.ts';

/** `stop` means that the budget has ended and the trial did not run. */
export type Verdict = 'fail' | 'pass' | 'stop';

/** A part of a shrink: it yields each plan that needs one more fresh trial. */
export type Shrinking<T, Result> = Asking<T, Verdict, Result>;

/** A plan with the pooled count of all its trials. */
export interface Entry<T> extends Count {
  readonly items: readonly T[];
}

/** Unwinds a shrink from wherever it asked for one trial too many. */
export class OutOfTrials extends Error {}

/** Asks for the trials and pools their verdicts by key, so that none is paid for and then forgotten. */
export class Ledger<T> {
  /** The plans that have had a trial, in the order of their first. */
  readonly tried: Entry<T>[] = [];
  trials = 0;
  private readonly byKey = new Map<string, Entry<T>>();

  constructor(
    private readonly keyOf: (subset: readonly T[]) => string,
    private readonly maxTrials: number,
  ) {}

  /** The one entry of all plans that share a key with `items`. */
  entry(items: readonly T[]): Entry<T> {
    const key = this.keyOf(items);
    const entry = this.byKey.get(key) ?? { items, failed: 0, trials: 0 };
    this.byKey.set(key, entry);
    return entry;
  }

  *run(entry: Entry<T>): Shrinking<T, void> {
    const verdict = this.trials < this.maxTrials ? yield entry.items : 'stop';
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
