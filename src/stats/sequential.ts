import type { Count } from './count.ts';

/** Wald's sequential test of "fails by chance" against "is broken", on the log likelihood ratio. */
export interface SequentialTest {
  /** What a failing and a passing trial add to the ratio. */
  perFailure: number;
  perPass: number;
  /** At or beyond these, the test ends with an alarm or clears the case. */
  alarmAt: number;
  clearAt: number;
}

export interface Demands {
  chanceRate: number;
  brokenRate: number;
  /** The least chance of an alarm at `brokenRate`, and the most at `chanceRate`. */
  power: number;
  falseAlarm: number;
}

/** A rate between the two can wander for long. Still undecided here, the case fails more than chance explains. */
export const MAX_SEQUENTIAL_TRIALS = 200;
const THRESHOLD_STEP = 0.1;

export function decide(test: SequentialTest, { failed, trials }: Count): 'alarm' | 'clear' | undefined {
  const ratio = failed * test.perFailure + (trials - failed) * test.perPass;
  if (ratio <= test.clearAt) return 'clear';
  return ratio >= test.alarmAt || trials >= MAX_SEQUENTIAL_TRIALS ? 'alarm' : undefined;
}

/** The fewest further trials that could end the test. So many can run side by side, and none is wasted. */
export function trialsBeforeDecision(test: SequentialTest, { failed, trials }: Count): number {
  for (let more = 0; ; more++) {
    const extremes = [failed, failed + more].map((total) => ({ failed: total, trials: trials + more }));
    if (extremes.some((count) => decide(test, count) !== undefined)) return more;
  }
}

/** The exact chance of an alarm, and the mean number of trials, summed over every path that the test can take. */
export function behaviourAt(test: SequentialTest, rate: number): { alarm: number; meanTrials: number } {
  let undecided = new Map([[0, 1]]);
  const total = { alarm: 0, meanTrials: 0 };
  for (let trials = 1; undecided.size > 0; trials++) {
    const next = new Map<number, number>();
    const arrive = (failed: number, chance: number): void => {
      const decision = decide(test, { failed, trials });
      if (decision === undefined) next.set(failed, (next.get(failed) ?? 0) + chance);
      else total.meanTrials += chance * trials;
      if (decision === 'alarm') total.alarm += chance;
    };
    for (const [failed, chance] of undecided) {
      arrive(failed + 1, chance * rate);
      arrive(failed, chance * (1 - rate));
    }
    undecided = next;
  }
  return total;
}

/** The test that clears a sound case soonest, and raises its alarm soonest, among those that meet the demands. */
export function designSequentialTest({ chanceRate, brokenRate, power, falseAlarm }: Demands): SequentialTest {
  const perFailure = Math.log(brokenRate / chanceRate);
  const perPass = Math.log((1 - brokenRate) / (1 - chanceRate));
  // One failure alone never raises the alarm: it is what chance looks like.
  const lowest = perFailure + THRESHOLD_STEP;
  // By Ville's inequality this threshold is high enough, unless the cap on trials is what breaks the demand.
  const highest = Math.max(lowest, -Math.log(falseAlarm)) + THRESHOLD_STEP;
  for (let passes = 1; passes < MAX_SEQUENTIAL_TRIALS; passes++) {
    for (let alarmAt = lowest; alarmAt <= highest; alarmAt += THRESHOLD_STEP) {
      const test = { perFailure, perPass, alarmAt, clearAt: passes * perPass };
      if (behaviourAt(test, chanceRate).alarm > falseAlarm) continue;
      if (behaviourAt(test, brokenRate).alarm >= power) return test;
      break;
    }
  }
  throw new RangeError(`no test of up to ${MAX_SEQUENTIAL_TRIALS} trials has false alarms as rare as ${falseAlarm}`);
}
