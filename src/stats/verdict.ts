/**
 * Whether a plan fails more often than its control, by a test that may be read after every trial.
 *
 * Suppose that the plan has no effect, so that both arms fail at one rate. The likelihood of the counts under any mixture
 * of rival rates, over their likelihood under that rate, is then a martingale that starts at 1. It ever reaches 100 with
 * probability at most 1% (Ville's inequality), however the trials are allocated and whenever they stop. The common rate
 * is unknown, so the evidence is the least of these ratios over all rates.
 */
import { LRUCache } from 'lru-cache';
import { type Count, failsMostly, logLikelihood, rateOf } from './count.ts';

export type Status = 'confirmed' | 'flaky' | 'unconfirmed';

export const THRESHOLD = 100;

type Rival = readonly [plan: number, control: number, weight: number];

// Rivals decide how soon a real failure is upheld, and never how often a false one is: a rate's weights sum to 1.

/** For every rate. Most failures never show without their fault, and the others must still stand out from a noisy control. */
const COMMON_RIVALS: readonly Rival[] = [
  [1, 0, 0.15],
  [0.5, 0, 0.28],
  [0.25, 0, 0.03],
  ...[0.02, 0.1, 0.35].flatMap((control) =>
    [1, 0.7, 0.45, 0.25].map((effect): Rival => [control + (1 - control) * effect, control, 0.14 / 12]),
  ),
];

/** The pairs that would pool to about this rate, and so are the hardest to tell from it. */
function rivalsOf(rate: number): Rival[] {
  const room = Math.min(rate, 1 - rate);
  const apart = (share: number, weight: number): Rival => [rate + share * room, rate - share * room, weight];
  // The last is for a task whose controls outnumber the trials of the plan.
  return [apart(1, 0.18), apart(0.85, 0.07), apart(0.6, 0.03), [Math.min(1, 3 * rate), 0, 0.12]];
}

/** The rates of a band share their rivals, so its least ratio is at the rate nearest to the pooled one. */
const BANDS = Array.from({ length: 40 }, (_, at) => ({
  low: at / 40,
  high: (at + 1) / 40,
  rivals: rivalsOf((at + 0.5) / 40),
}));

function leastRatio(fresh: Count, control: Count): number {
  const pooled = { failed: fresh.failed + control.failed, trials: fresh.trials + control.trials };
  const bestFit = (low: number, high: number): number =>
    logLikelihood(pooled, Math.min(high, Math.max(low, rateOf(pooled))));
  const ratioOf = (rivals: readonly Rival[], fit: number): number =>
    rivals.reduce(
      (sum, [plan, without, weight]) =>
        sum + weight * Math.exp(logLikelihood(fresh, plan) + logLikelihood(control, without) - fit),
      0,
    );
  const best = bestFit(0, 1);
  // In logarithms, since thousands of trials would give zero times infinity.
  const common = Math.log(ratioOf(COMMON_RIVALS, best)) + best;
  const fits = BANDS.map(({ low, high, rivals }) => [rivals, bestFit(low, high)] as const);
  return Math.min(...fits.map(([rivals, fit]) => Math.exp(common - fit) + ratioOf(rivals, fit)));
}

/** A campaign's leads pass through the same few counts, and are weighed again after every trial. */
const weighed = new LRUCache<string, number>({ max: 4096 });

export function evidenceOf(fresh: Count, control: Count): number {
  if (rateOf(fresh) <= rateOf(control)) return 0;
  const key = `${fresh.failed}/${fresh.trials} ${control.failed}/${control.trials}`;
  const evidence = weighed.get(key) ?? leastRatio(fresh, control);
  weighed.set(key, evidence);
  return evidence;
}

export function verdictOf(fresh: Count, control: Count): Status {
  if (evidenceOf(fresh, control) < THRESHOLD) return 'unconfirmed';
  return failsMostly(fresh) ? 'confirmed' : 'flaky';
}
