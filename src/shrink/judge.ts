import { sumSimple as sum } from 'simple-statistics';
import { type Context, chanceAboveBackground, chancesAlike, type Evidence, NOISY, STEADY } from './belief.ts';
import type { Entry, Ledger } from './ledger.ts';

/** The chance, before any trial, that the failure needs none of the items. */
const NEEDS_NOTHING = 0.06;

/**
 * Reads the ledger for the shrinker, and runs no trial. Its answers depend on the counts alone, not on which plans
 * were accepted, so the shrinker cannot change its mind, and loop, without paying for a trial.
 */
export class Judge<T> {
  /** By number of items: the chance, before any trial, that a subset of the start holds a whole cause. */
  private readonly priors: number[];

  constructor(
    private readonly ledger: Ledger<T>,
    private readonly start: Entry<T>,
    private readonly expectSteady: boolean,
  ) {
    const size = start.items.length;
    this.priors = Array.from({ length: size + 1 }, (_, kept) => priorOfSubset(kept, size));
  }

  /** Whether the verdicts are still taken for deterministic. */
  get steady(): boolean {
    return this.expectSteady && !this.ledger.sawNoise;
  }

  /** The chance that a plan shows the start's failure, and not only the background. */
  chanceHolds(plan: Entry<T>): number {
    if (plan === this.start) return 1;
    const context = this.context(this.start, [plan]);
    // The empty plan is the background, so a lower rate of its own would not make it the answer.
    if (plan.items.length === 0) return chancesAlike([this.evidence(plan)], context)[0] ?? 0;
    return chanceAboveBackground(this.evidence(plan), context);
  }

  /** For each of some smaller plans, the chance that it fails like `parent`, given that `parent` holds a cause. */
  chancesAlike(plans: readonly Entry<T>[], parent: Entry<T>): number[] {
    const given = this.evidence(parent).prior;
    // In a long plan the ratio comes so near 1 that no trial would seem needed.
    const subjects = plans
      .map((plan) => this.evidence(plan))
      .map((plan) => ({ ...plan, prior: Math.min(plan.prior / given, 0.8) }));
    return chancesAlike(subjects, this.context(parent, plans));
  }

  private context(reference: Entry<T>, subjects: readonly Entry<T>[]): Context {
    const others = this.ledger.tried.filter((plan) => plan !== reference && !subjects.includes(plan));
    return { rates: this.steady ? STEADY : NOISY, reference, others: others.map((plan) => this.evidence(plan)) };
  }

  private evidence({ items, failed, trials }: Entry<T>): Evidence {
    return { failed, trials, prior: this.priors[items.length] ?? 0.5 };
  }
}

/** Causes of two items are half as common as causes of one, and so on; each is a random subset of its size. */
function priorOfSubset(kept: number, size: number): number {
  let holdsAll = 1;
  const byCause = Array.from({ length: kept }, (_, index) => {
    holdsAll *= (kept - index) / (size - index);
    return 0.9 * 0.5 ** (index + 1) * holdsAll;
  });
  return NEEDS_NOTHING + sum(byCause);
}
