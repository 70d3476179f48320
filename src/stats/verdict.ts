/**
 * Whether a plan fails more often than its control, by a test that may be read after every trial.
 *
 * Suppose that the plan has no effect, so that both arms fail at one rate. The likelihood of the counts under any mixture
 * of rival rates, over their likelihood under that rate, is then a martingale that starts at 1. It ever reaches 100 with
 * probability at most 1% (Ville's inequality), however the trials are allocated and whenever they stop. The common rate
 * is unknown, so the evidence is the least of these ratios over all rates.
 */
import { type Count, failsMostly, logLikelihood, rateOf } from './count.ts';

export type Status = 'confirmed' | 'flaky' | 'unconfirmed';

export const THRESHOLD = 100;

type Rival = readonly [plan: number, control: number, weight: number];

/**
 * Each rate has its own rivals: chiefly the pairs that would pool to about that rate, since those are the hardest to tell
 * from it. They decide how soon a real failure is upheld, and never how often a false one is, as their weights sum to 1.
 */
function rivalsOf(rate: number): Rival[] {
  const room = Math.min(rate, 1 - rate);
  return [
    [rate + room, rate - room, 0.26],
    [rate + 0.6 * room, rate - 0.6 * room, 0.03],
    // A task's controls often outnumber the trials of a plan.
    [Math.min(1, 3 * rate), 0, 0.12],
    [1, 0, 0.16],
    [0.5, 0, 0.3],
    [0.25, 0, 0.04],
    [1, 0.3, 0.03],
    [0.8, 0.1, 0.04],
    [0.8, 0.4, 0.02],
  ];
}

/** The rates of a band share their rivals, so its least ratio is at the rate nearest to the pooled one. */
const BANDS = Array.from({ length: 40 }, (_, at) => ({
  low: at / 40,
  high: (at + 1) / 40,
  rivals: rivalsOf((at + 0.5) / 40),
}));

export function evidenceOf(fresh: Count, control: Count): number {
  if (rateOf(fresh) <= rateOf(control)) return 0;
  const pooled = { failed: fresh.failed + control.failed, trials: fresh.trials + control.trials };
  const ratios = BANDS.map(({ low, high, rivals }) => {
    const best = logLikelihood(pooled, Math.min(high, Math.max(low, rateOf(pooled))));
    let ratio = 0;
    for (const [plan, without, weight] of rivals) {
      ratio += weight * Math.exp(logLikelihood(fresh, plan) + logLikelihood(control, without) - best);
    }
    return ratio;
  });
  return Math.min(...ratios);
}

export function verdictOf(fresh: Count, control: Count): Status {
  if (evidenceOf(fresh, control) < THRESHOLD) return 'unconfirmed';
  return failsMostly(fresh) ? 'confirmed' : 'flaky';
}
