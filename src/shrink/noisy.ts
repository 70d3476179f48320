import type { Count } from '../stats/count.ts';
import { answerAll } from './asking.ts';
import { reduce } from './ddmin.ts';
import { Judge } from './judge.ts';
import { type Entry, Ledger, OutOfTrials, type Shrinking, type Verdict } from './ledger.ts';

export interface ShrinkStart<T> {
  items: readonly T[];
  /** Subsets with one key are one plan, and pool their trials. */
  key: (subset: readonly T[]) => string;
  /** Other spellings of `subset`, which is `from` with items removed. Tried when `subset` does not fail. */
  rewrites?(subset: readonly T[], from: readonly T[]): (readonly T[])[];
  /** Plans as long as `plan` that are plainer, plainest first. Tried once no item can be removed. */
  simpler?(plan: readonly T[]): (readonly T[])[];
  /** Take verdicts for deterministic until one plan both fails and passes. */
  expectSteady?: boolean;
  /** By default 300, and 40 more for each item. */
  maxTrials?: number;
}

export interface ShrinkProblem<T> extends ShrinkStart<T> {
  /** One fresh execution. Never called while another is running. */
  trial: (subset: readonly T[]) => Promise<Verdict>;
}

/** A plan that was tried. The kept ones lead from the start to the result. */
export interface ShrinkStep<T> extends Count {
  items: readonly T[];
  kept: boolean;
}

export interface ShrinkResult<T> {
  /** Empty when the empty input fails alike; the start when that did not reproduce. */
  best: readonly T[];
  /** False when the start did not fail again, or too rarely (about one trial in ten or less) to be shrunk. */
  reproduced: boolean;
  /** Whether `best` was shown to hold the failure, and to fail much less without any one of its items. */
  minimal: boolean;
  steps: ShrinkStep<T>[];
  trials: number;
}

// On the way down a wrong answer is caught later, so these chances of failing alike are enough to decide.
const ACCEPT = 0.9;
const REJECT = 0.35;

// The chance of holding the failure that the best plan needs to be built on, and the one at which it is given up.
const BELIEVED = 0.8;
const ABANDONED = 0.2;

// The chance of being wrong that each claim about the result may keep.
const DOUBT = 0.01;
const STEADY_DOUBT = 0.03;

/** A rate halfway between alike and background never settles, so a plan gets no more trials than this. */
const MAX_TRIALS_A_PLAN = 60;
/** A claim that is still in more doubt than this at that limit leaves minimality unproven. */
const DOUBT_AT_LIMIT = 0.1;

// A comparison is only as sharp as its less tried side, so the reference gets this share of the subject's trials.
// The start needs fewer, since the plans below it show its rate too.
const PACE_OF_BEST = 0.7;
const PACE_OF_START = 0.4;

// Bounds on `evidenceOfFailure`. The lower takes 16 passes in a row, which a one-in-four failure gives 1% of the time.
const REPRODUCED = 1;
const NOT_REPRODUCED = -4;

/** Wald's log likelihood ratio for "fails one time in four" against "fails as rarely as a background". */
function evidenceOfFailure({ failed, trials }: Count): number {
  return failed * Math.log(0.25 / 0.03) + (trials - failed) * Math.log(0.75 / 0.97);
}

// Any trial may bring these to light, however deep in ddmin it was asked for.
class NotReproduced extends Error {}
class BestStoppedFailing extends Error {}

/** ddmin for failures that show only some of the time, at rates that nobody knows beforehand. */
export function shrinking<T>(start: ShrinkStart<T>): Shrinking<T, ShrinkResult<T>> {
  return new Shrinker(start).run();
}

/** The same, for a caller that can run each trial at once. */
export function shrinkUnderNoise<T>(problem: ShrinkProblem<T>): Promise<ShrinkResult<T>> {
  return answerAll(shrinking(problem), problem.trial);
}

class Shrinker<T> {
  private readonly ledger: Ledger<T>;
  private readonly judge: Judge<T>;
  private readonly start: Entry<T>;
  /** The plans accepted below the start, each smaller or plainer than the one before. */
  private readonly path: Entry<T>[] = [];

  constructor(private readonly problem: ShrinkStart<T>) {
    this.ledger = new Ledger(problem.key, problem.maxTrials ?? 300 + 40 * problem.items.length);
    this.start = this.ledger.entry(problem.items);
    this.judge = new Judge(this.ledger, this.start, problem.expectSteady ?? false);
  }

  *run(): Shrinking<T, ShrinkResult<T>> {
    try {
      while (evidenceOfFailure(this.start) < REPRODUCED) yield* this.sample(this.start);
      return this.result({ reproduced: true, minimal: yield* this.minimize() });
    } catch (error) {
      if (error instanceof NotReproduced) {
        this.path.length = 0;
        return this.result({ reproduced: false, minimal: false });
      }
      if (!(error instanceof OutOfTrials)) throw error;
      // An unproven empty plan would throw the failure away, and a plan in doubt is worse than a longer one.
      while (this.path.length > 0 && (this.best.items.length === 0 || this.judge.chanceHolds(this.best) < BELIEVED)) {
        this.path.pop();
      }
      return this.result({ reproduced: this.start.failed > 0, minimal: false });
    }
  }

  private get best(): Entry<T> {
    return this.path.at(-1) ?? this.start;
  }

  /** Answers whether the best plan was shown to be minimal. Going over old ground is free, as its counts are kept. */
  private *minimize(): Shrinking<T, boolean> {
    for (;;) {
      try {
        yield* this.descend();
        while (yield* this.simplify());
        const outcome = yield* this.verify();
        if (outcome !== 'shrunk') return outcome === 'minimal';
      } catch (error) {
        if (!(error instanceof BestStoppedFailing)) throw error;
        this.path.pop();
      }
    }
  }

  /** ddmin from the best plan, with the lenient test. */
  private *descend(): Shrinking<T, void> {
    const rejected: (readonly T[])[] = [];
    yield* reduce(this.best.items, (subset) => this.attempt(subset, rejected));
  }

  private *attempt(subset: readonly T[], rejected: (readonly T[])[]): Shrinking<T, readonly T[] | null> {
    // Part of a plan that passed is rarely worth a trial. The strict test does not rely on this.
    if (rejected.some((plan) => subset.every((item) => plan.includes(item)))) return null;
    for (const plan of this.spellings(subset)) {
      if (!(yield* this.seemsAlike(plan))) continue;
      this.path.push(plan);
      return plan.items;
    }
    rejected.push(subset);
    return null;
  }

  /** Moves to the first plainer form of the best plan that fails alike. False when there is none. */
  private *simplify(): Shrinking<T, boolean> {
    for (const items of this.problem.simpler?.(this.best.items) ?? []) {
      const plan = this.ledger.entry(items);
      if (!(yield* this.seemsAlike(plan))) continue;
      this.path.push(plan);
      return true;
    }
    return false;
  }

  private *seemsAlike(plan: Entry<T>): Shrinking<T, boolean> {
    if (plan.trials === 0) yield* this.sample(plan);
    for (;;) {
      yield* this.checkBest();
      const [chance = 0] = this.judge.chancesAlike([plan], this.best);
      if (this.accepts(plan, chance)) return true;
      if (chance <= REJECT || plan.trials >= MAX_TRIALS_A_PLAN) return false;
      yield* this.sharpen(plan);
    }
  }

  /**
   * The strict test: the best plan holds the failure, and no plan with one item less fails like it.
   * Each trial goes to the claim most in doubt, so that a spare item shows before much is spent on the needed ones.
   */
  private *verify(): Shrinking<T, 'minimal' | 'undecided' | 'shrunk'> {
    const { best } = this;
    const removals = [...new Set(best.items.flatMap((_, index) => this.spellings(best.items.toSpliced(index, 1))))];
    for (;;) {
      const claims = [{ plan: best, doubt: 1 - (yield* this.checkBest()) }];
      const chances = this.judge.chancesAlike(removals, best);
      for (const [index, plan] of removals.entries()) {
        const chance = chances[index] ?? 0;
        if (this.accepts(plan, chance)) {
          this.path.push(plan);
          return 'shrunk';
        }
        claims.push({ plan, doubt: plan.trials === 0 ? 1 : chance });
      }
      const allowed = this.judge.steady ? STEADY_DOUBT : DOUBT;
      const open = claims.filter(({ plan, doubt }) => doubt > allowed && plan.trials < MAX_TRIALS_A_PLAN);
      const [weakest] = open.sort((a, b) => b.doubt - a.doubt);
      if (!weakest) return claims.every(({ doubt }) => doubt <= DOUBT_AT_LIMIT) ? 'minimal' : 'undecided';
      yield* this.sharpen(weakest.plan);
    }
  }

  /** Failing like the best plan is not enough: a chain of lucky verdicts could end at the background. */
  private accepts(plan: Entry<T>, chanceAlike: number): boolean {
    return chanceAlike >= ACCEPT && plan.failed > 0 && this.judge.chanceHolds(plan) >= BELIEVED;
  }

  /** The chance that the best plan holds the failure. One in doubt is tried until it is believed or given up. */
  private *checkBest(): Shrinking<T, number> {
    for (;;) {
      const chance = this.judge.chanceHolds(this.best);
      if (chance >= BELIEVED) return chance;
      if (chance < ABANDONED || this.best.trials >= MAX_TRIALS_A_PLAN) throw new BestStoppedFailing();
      yield* this.sharpen(this.best);
    }
  }

  /** The plans that stand for a subset of the best plan: itself, then its rewrites. */
  private spellings(subset: readonly T[]): Entry<T>[] {
    const from = this.best.items;
    return [subset, ...(this.problem.rewrites?.(subset, from) ?? [])]
      .map((items) => this.ledger.entry(items))
      .filter(({ items }) => items.length < from.length);
  }

  /** Spends one trial on the question about `plan`: on the plan itself, or on the one that it is compared with. */
  private *sharpen(plan: Entry<T>): Shrinking<T, void> {
    const [reference, pace] = plan === this.best ? [this.start, PACE_OF_START] : [this.best, PACE_OF_BEST];
    yield* this.sample(reference.trials < pace * plan.trials ? reference : plan);
  }

  private *sample(plan: Entry<T>): Shrinking<T, void> {
    yield* this.ledger.run(plan);
    if (plan === this.start && evidenceOfFailure(plan) <= NOT_REPRODUCED) throw new NotReproduced();
  }

  private result(outcome: { reproduced: boolean; minimal: boolean }): ShrinkResult<T> {
    const steps = this.ledger.tried.map((plan) => ({
      ...plan,
      kept: plan === this.start ? outcome.reproduced : this.path.includes(plan),
    }));
    return { best: this.best.items, ...outcome, steps, trials: this.ledger.trials };
  }
}
