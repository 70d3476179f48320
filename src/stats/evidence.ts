import type { Count } from './count.ts';
import { fisherGreater } from './fisher.ts';

export type Status = 'confirmed' | 'flaky' | 'unconfirmed';

const ALPHA = 0.05;

/** A one-in-four failure passes this many trials in a row 3 times in 100. */
const FIRST_LOOK = 12;
/** The sizes at which a doubtful candidate's fresh trials are looked at again. */
const LOOKS: readonly number[] = [FIRST_LOOK, 24, 36, 48, 64, 80];
/** The lowest failure rate that confirming sets out to keep. */
const RARE_RATE = 0.25;
/** A candidate is given up once its trials are this many times likelier at the baseline's rate than at a raised one. */
const FUTILE_ODDS = 20;
const MAX_TRIALS_A_LEFT_OUT = 48;

export interface Standard {
  /** The fresh trials that every candidate gets. */
  trials: number;
  /** How many candidates share the chance of a false finding. */
  candidates: number;
}

export function rateOf({ failed, trials }: Count): number {
  return trials === 0 ? 0 : failed / trials;
}

export function failsMostly(count: Count): boolean {
  return rateOf(count) >= 0.5;
}

/** Often enough to be worth trials of its own. At a background of 2%, five trials do this 4 times in 1,000. */
export function recurs(count: Count, baseline: Count): boolean {
  const isAboveBaseline = !failsMostly(baseline) && fisherGreater(count, baseline) <= 2 * ALPHA;
  return count.failed > 1 && rateOf(count) > 0.2 && isAboveBaseline;
}

export function statusOf(fresh: Count, baseline: Count, standard: Standard): Status {
  if (baseline.trials === 0) return 'unconfirmed';
  const significant = fisherGreater(fresh, baseline) <= ALPHA / standard.candidates;
  // Trials that a budget cut off count as passes here, so that one failure in one trial confirms nothing.
  const often = failsMostly({ failed: fresh.failed, trials: Math.max(fresh.trials, standard.trials) });
  // Over a baseline that fails now and then, some of many candidates fail often by chance.
  if (often && (baseline.failed === 0 || significant)) return 'confirmed';
  return significant ? 'flaky' : 'unconfirmed';
}

function isFutile(fresh: Count, baseline: Count): boolean {
  const background = (baseline.failed + 0.5) / (baseline.trials + 25);
  const raised = background + (1 - background) * RARE_RATE;
  const passed = fresh.trials - fresh.failed;
  const logOdds = fresh.failed * Math.log(background / raised) + passed * Math.log((1 - background) / (1 - raised));
  return logOdds >= Math.log(FUTILE_ODDS);
}

/**
 * How many fresh trials a candidate should have in all, after `asked`; no more than those once it is settled.
 * What it did `inShrinking` decides how long to wait for a first failure, and never counts toward its status.
 */
export function trialsWanted(
  fresh: Count,
  baseline: Count,
  asked: number,
  standard: Standard,
  inShrinking: Count = { failed: 0, trials: 0 },
): number {
  if (statusOf(fresh, baseline, standard) !== 'unconfirmed' || failsMostly(baseline)) return asked;
  const next = LOOKS.find((look) => look > asked) ?? asked;
  if (fresh.failed > 0) return asked < FIRST_LOOK || !isFutile(fresh, baseline) ? next : asked;
  const patience =
    inShrinking.failed > 1 ? 2 * FIRST_LOOK : FIRST_LOOK - (inShrinking.failed === 0 ? inShrinking.trials : 0);
  return asked < patience ? next : asked;
}

/** The baseline is shared by a task's candidates, so it can afford to be the larger side. */
export function baselineTrialsWanted(fresh: Count, asked: number, standard: Standard): number {
  return Math.max(2 * standard.trials, fresh.failed > 1 ? Math.ceil(asked * 1.25) : 0);
}

/** Whether the plan fails significantly less without one of its faults. */
export function isNeeded(whole: Count, without: Count): boolean {
  return fisherGreater(whole, without) <= ALPHA;
}

/** How many trials a plan and the plan without one fault should each have to settle whether the fault is needed. */
export function leftOutTrialsWanted(whole: Count, without: Count, asked: number): number {
  const promising = !isNeeded(whole, without) && rateOf(without) <= rateOf(whole) / 2;
  return promising ? (LOOKS.find((look) => look > asked && look <= MAX_TRIALS_A_LEFT_OUT) ?? asked) : asked;
}
