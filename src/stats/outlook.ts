/** What further trials of a plan promise. It steers spending, and backs no claim. */
import { type Count, logLikelihood } from './count.ts';
import { evidenceOf } from './verdict.ts';

type Prior = readonly (readonly [value: number, weight: number])[];

const CONTROL_RATES: Prior = [
  [0, 0.72],
  [0.02, 0.08],
  [0.05, 0.05],
  [0.1, 0.04],
  [0.2, 0.04],
  [0.35, 0.04],
  [0.5, 0.03],
];
/** The share of the otherwise passing trials that a plan with an effect makes fail. */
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

interface Rates {
  plan: number;
  control: number;
  weight: number;
}

/** The pairs of rates that these effects give, each weighed by how well it fits the counts. */
function weighed(effects: Prior, fresh: Count, controls: Count): Rates[] {
  return CONTROL_RATES.flatMap(([control, ofControl]) =>
    effects.map(([effect, ofEffect]) => {
      const plan = control + (1 - control) * effect;
      const fit = Math.exp(logLikelihood(fresh, plan) + logLikelihood(controls, control));
      return { plan, control, weight: ofControl * ofEffect * fit };
    }),
  );
}

function total(pairs: readonly Rates[], of = (_pair: Rates): number => 1): number {
  return pairs.reduce((sum, pair) => sum + pair.weight * of(pair), 0);
}

export interface Outlook {
  /** That the plan has an effect. */
  chance: number;
  /** The trials of the plan, in all, at which the evidence should reach the bar if it has; at most `most`. */
  trialsToReach(bar: number, most: number): number;
}

/** Unlike the verdict, the outlook counts the one failure that drew attention to the plan. */
export function outlookOf(fresh: Count, control: Count, wasSteady = false): Outlook {
  const seen = { failed: fresh.failed + 1, trials: fresh.trials + 1 };
  const effects = weighed(EFFECTS, seen, control);
  const real = ODDS_OF_AN_EFFECT[wasSteady ? 'steady' : 'any'] * total(effects);
  const grown = (count: Count, arm: 'plan' | 'control'): ((trials: number) => Count) => {
    const rate = total(effects, (pair) => pair[arm]) / total(effects);
    return (trials) =>
      trials > count.trials ? { failed: count.failed + Math.round(rate * (trials - count.trials)), trials } : count;
  };
  const [freshAt, controlAt] = [grown(fresh, 'plan'), grown(control, 'control')];
  return {
    chance: real > 0 ? real / (real + total(weighed([[0, 1]], seen, control))) : 0,
    trialsToReach(bar, most) {
      let [low, high] = [fresh.trials, most];
      while (low < high) {
        const middle = Math.floor((low + high) / 2);
        if (evidenceOf(freshAt(middle), controlAt(middle)) < bar) low = middle + 1;
        else high = middle;
      }
      return low;
    },
  };
}
