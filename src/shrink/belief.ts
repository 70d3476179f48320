/**
 * The noise model. A reference plan fails at an unknown rate; any other plan fails either like it or at an unknown,
 * much lower background rate. The two rates get a posterior on a small grid, from the counts of all plans together.
 */
import { sumSimple as sum } from 'simple-statistics';
import type { Count } from '../stats/count.ts';

/** The grid. Its ends stop short of 0 and 1 so that no run of verdicts is impossible. */
const RATES = [0.002, 0.02, 0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.75, 0.9, 0.998];
const LOG_RATES = RATES.map((rate) => ({ fail: Math.log(rate), pass: Math.log1p(-rate) }));

/** A background is at most this share of the failing rate. Anything closer fails alike. */
const WIDEST_BACKGROUND = 0.46;

/** The chance that a plan with a cause has a rate of its own: it may hold a second cause, or a weaker one. */
const OWN_RATE = 0.12;
/** Lower rates cannot be told from a background at a bearable cost. */
const LOWEST_OWN_RATE = 0.2;

/** Two positions in RATES, and the weight of that pair. */
interface Cell {
  failing: number;
  background: number;
  weight: number;
}

export type RatePrior = readonly Readonly<Cell>[];

export const NOISY: RatePrior = ratePrior({
  failing: [0, 0, 0, 0.7, 8, 11, 11, 11, 12, 12, 30],
  background: [45, 30, 12, 7, 4, 1.5, 0.5],
});

/** Nine failures in ten show every time, and nine backgrounds in ten never. */
export const STEADY: RatePrior = ratePrior({
  failing: [0, 0, 0, 0.2, 0.5, 0.7, 1, 1.5, 2, 4, 90],
  background: [90, 5, 2, 1.5, 1, 0.4, 0.1],
});

/** Pairs each failing rate with the backgrounds well below it. The weights follow the order of RATES. */
function ratePrior(weights: { failing: number[]; background: number[] }): RatePrior {
  return RATES.flatMap((rate, failing) => {
    const below = weights.background.filter((_, index) => (RATES[index] ?? 1) <= rate * WIDEST_BACKGROUND);
    return below.map((weight, background) => ({
      failing,
      background,
      weight: ((weights.failing[failing] ?? 0) * weight) / sum(below),
    }));
  }).filter(({ weight }) => weight > 0);
}

/** A plan's count, and the chance before any of its trials that it holds a cause. */
export interface Evidence extends Count {
  prior: number;
}

/** What is known besides the plans in question. `others` only help to estimate the rates. */
export interface Context {
  rates: RatePrior;
  reference: Count;
  others: readonly Evidence[];
}

/** For each of `subjects`, the chance that it fails like the reference rather than at the background rate. */
export function chancesAlike(subjects: readonly Evidence[], context: Context): number[] {
  const cells = posterior(context);
  for (const subject of subjects) weigh(cells, subject, 0);
  return subjects.map((subject) => {
    const at = likelihoods(subject);
    let chance = 0;
    for (const { failing, background, weight } of cells) {
      const alike = subject.prior * (at[failing] ?? 0);
      chance += (weight * alike) / (alike + (1 - subject.prior) * (at[background] ?? 0));
    }
    return chance;
  });
}

/** The chance that `subject` fails well above the background: like the reference, or at a rate of its own. */
export function chanceAboveBackground(subject: Evidence, context: Context): number {
  const at = likelihoods(subject);
  const atOwnRate = RATES.map((background) => {
    const lowest = Math.max(LOWEST_OWN_RATE, background / WIDEST_BACKGROUND);
    const possible = at.filter((_, index) => (RATES[index] ?? 0) >= lowest);
    return sum(possible) / Math.max(1, possible.length);
  });
  let above = 0;
  let level = 0;
  for (const { failing, background, weight } of posterior(context)) {
    above += weight * subject.prior * ((1 - OWN_RATE) * (at[failing] ?? 0) + OWN_RATE * (atOwnRate[background] ?? 0));
    level += weight * (1 - subject.prior) * (at[background] ?? 0);
  }
  return above / (above + level);
}

function posterior({ rates, reference, others }: Context): Cell[] {
  const at = likelihoods(reference);
  const cells = rates.map(({ failing, background, weight }) => ({
    failing,
    background,
    weight: weight * (at[failing] ?? 0),
  }));
  for (const plan of others) weigh(cells, plan, OWN_RATE);
  return cells;
}

/** Updates the cells by one more plan's count, and scales their weights to a sum of 1. */
function weigh(cells: Cell[], plan: Evidence, ownRate: number): void {
  const at = likelihoods(plan);
  const atAnyRate = sum(at) / at.length;
  let total = 0;
  for (const cell of cells) {
    const withCause = (1 - ownRate) * (at[cell.failing] ?? 0) + ownRate * atAnyRate;
    cell.weight *= plan.prior * withCause + (1 - plan.prior) * (at[cell.background] ?? 0);
    total += cell.weight;
  }
  for (const cell of cells) cell.weight /= total;
}

/** The likelihood of a count at each of RATES, scaled to a largest of 1 and kept clear of underflow. */
function likelihoods({ failed, trials }: Count): number[] {
  const logs = LOG_RATES.map(({ fail, pass }) => failed * fail + (trials - failed) * pass);
  const largest = Math.max(...logs);
  return logs.map((log) => Math.exp(Math.max(log - largest, -200)));
}
