import type { Spending } from '../../record/campaign.ts';
import type { Design } from '../../record/comparison.ts';
import type { Limits } from '../../record/settings.ts';
import { Budget } from '../budget.ts';
import { type Estimate, type Priced, priced } from '../forecast.ts';
import { MOST_NEIGHBOURS } from './neighbours.ts';

/** The calls of a trial under faults over those of one without: an agent may give up at once, or try again. */
const UNDER_FAULTS = { low: 0.5, high: 2 };

export interface ComparisonEstimate extends Priced, Pick<Estimate, 'bypassed'> {
  /** These, the tokens and the dollars are without neighbours or a cap, if faults leave a trial as long as it was. */
  trials: number;
  calls: number;
  /** What neighbours would add if every plan turned out fixed. */
  neighbourCalls: number;
  /** The cap in calls, and the trials for each arm and plan that it pays for. Null without a cap. */
  cap: { calls: number; trials: number } | null;
}

/** What one trial without faults cost, in one arm. */
export interface Sample {
  task: string;
  spent: Spending;
  bypassed: boolean;
}

/** `samples` has one for each arm and task. */
export function forecastComparison(
  { arms, targets, trials }: Design,
  samples: readonly Sample[],
  { limits, withNeighbours }: { limits: Limits; withNeighbours: boolean },
): ComparisonEstimate {
  const sum = (field: keyof Spending, plans = targets): number =>
    plans
      .flatMap(({ task }) => samples.filter((sample) => sample.task === task))
      .reduce((total, { spent }) => total + trials * spent[field], 0);
  const whole = { calls: sum('calls'), inputTokens: sum('inputTokens'), outputTokens: sum('outputTokens') };
  const faulty = sum(
    'calls',
    targets.filter(({ plan }) => plan !== ''),
  );
  const neighbourCalls = withNeighbours ? MOST_NEIGHBOURS * faulty : 0;
  const { usedShare } = new Budget(limits, whole);
  const cap = usedShare > 0 ? Math.round(whole.calls / usedShare) : Number.POSITIVE_INFINITY;
  const bill = (calls: number): number => Math.min(cap, Math.round(whole.calls - faulty + calls));
  const total = { low: bill(UNDER_FAULTS.low * faulty), high: bill(UNDER_FAULTS.high * (faulty + neighbourCalls)) };
  return {
    trials: arms.length * targets.length * trials,
    calls: whole.calls,
    ...priced(whole.calls, total, whole, limits),
    neighbourCalls,
    cap: usedShare > 0 ? { calls: cap, trials: Math.min(trials, Math.floor(trials / usedShare)) } : null,
    bypassed: samples.some(({ bypassed }) => bypassed),
  };
}
