/**
 * Whether a plan fails more often than its control, by a test that may be read after every trial.
 *
 * The evidence is the likelihood of both counts, averaged over a prior on (control rate, higher plan rate), divided by
 * their likelihood under the single rate that fits them best. If the plan has no effect, that ratio is bounded by a
 * martingale that starts at 1, so it ever reaches 100 with probability at most 1% (Ville's inequality), however the
 * trials are allocated and whenever they stop.
 */
import { type Count, failsMostly, rateOf } from './count.ts';

export type Status = 'confirmed' | 'flaky' | 'unconfirmed';

export const THRESHOLD = 100;

type Prior = readonly (readonly [value: number, weight: number])[];

// The priors decide how soon a real failure is upheld, never how often a false one is. They favour "never without the
// fault" and "always with it", so that four failures in four against none in four are enough.
const CONTROL_RATES: Prior = [
  [0, 0.72],
  [0.02, 0.08],
  [0.05, 0.05],
  [0.1, 0.04],
  [0.2, 0.04],
  [0.35, 0.04],
  [0.5, 0.03],
];
/** The share of the otherwise passing trials that the plan makes fail. */
const EFFECTS: Prior = [
  [1, 0.44],
  [0.8, 0.14],
  [0.6, 0.14],
  [0.4, 0.14],
  [0.25, 0.14],
];

/**
 * Before any trial, about one plan in twenty has an effect on a given check. Harm at temperature 0, where the baseline
 * does none, is seldom chance.
 */
const ODDS_OF_AN_EFFECT = { any: 0.05, steady: 0.4 };

const WITH_EFFECT = CONTROL_RATES.flatMap(([control, ofControl]) =>
  EFFECTS.map(([effect, ofEffect]) => ({
    control,
    plan: control + (1 - control) * effect,
    weight: ofControl * ofEffect,
  })),
);
const WITHOUT_EFFECT = CONTROL_RATES.map(([rate, weight]) => ({ control: rate, plan: rate, weight }));

function logLikelihood({ failed, trials }: Count, rate: number): number {
  const passed = trials - failed;
  return (failed > 0 ? failed * Math.log(rate) : 0) + (passed > 0 ? passed * Math.log1p(-rate) : 0);
}

/** Each pair of rates, weighed by how much better it fits the counts than the best single rate. */
function weighed(pairs: typeof WITH_EFFECT, fresh: Count, control: Count): typeof WITH_EFFECT {
  const pooled = { failed: fresh.failed + control.failed, trials: fresh.trials + control.trials };
  const best = logLikelihood(pooled, rateOf(pooled));
  return pairs.map((pair) => {
    const fit = logLikelihood(fresh, pair.plan) + logLikelihood(control, pair.control) - best;
    // Thousands of trials would overflow, and by then the size of the evidence no longer matters.
    return { ...pair, weight: pair.weight * Math.exp(Math.min(fit, 500)) };
  });
}

function total(pairs: typeof WITH_EFFECT): number {
  return pairs.reduce((sum, { weight }) => sum + weight, 0);
}

export function evidenceOf(fresh: Count, control: Count): number {
  return rateOf(fresh) > rateOf(control) ? total(weighed(WITH_EFFECT, fresh, control)) : 0;
}

export function verdictOf(fresh: Count, control: Count): Status {
  if (evidenceOf(fresh, control) < THRESHOLD) return 'unconfirmed';
  return failsMostly(fresh) ? 'confirmed' : 'flaky';
}

/** What further trials of a plan promise. It steers spending, and backs no claim. */
export interface Outlook {
  /** That the plan has an effect. */
  chance: number;
  /** The trials of the plan, in all, at which the evidence should reach the bar if it has; at most `most`. */
  trialsToReach(bar: number, most: number): number;
}

/** Unlike the verdict, the outlook counts the one failure that drew attention to the plan. */
export function outlookOf(fresh: Count, control: Count, wasSteady = false): Outlook {
  const seen = { failed: fresh.failed + 1, trials: fresh.trials + 1 };
  const effects = weighed(WITH_EFFECT, seen, control);
  const odds =
    (ODDS_OF_AN_EFFECT[wasSteady ? 'steady' : 'any'] * total(effects)) / total(weighed(WITHOUT_EFFECT, seen, control));
  const mean = (arm: 'plan' | 'control'): number =>
    effects.reduce((sum, pair) => sum + pair.weight * pair[arm], 0) / total(effects);
  const [planRate, controlRate] = [mean('plan'), mean('control')];
  const grown = (count: Count, rate: number, trials: number): Count =>
    trials > count.trials ? { failed: count.failed + Math.round(rate * (trials - count.trials)), trials } : count;
  const evidenceAt = (trials: number): number =>
    evidenceOf(grown(fresh, planRate, trials), grown(control, controlRate, trials));
  return {
    chance: odds / (1 + odds),
    trialsToReach(bar, most) {
      let { trials } = fresh;
      while (trials < most && evidenceAt(trials) < bar) trials++;
      return trials;
    },
  };
}
