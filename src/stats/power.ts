import { logChoose } from './choose.ts';
import { logLikelihood } from './count.ts';

/** `trialsToDetect` looks no further than this many trials an arm. */
export const MAX_TRIALS_AN_ARM = 10_000;

/** Outcomes rarer than this are left out of the sums. */
const NEGLIGIBLE = 1e-13;

/** Power rises in a sawtooth, so a crossing is taken as the first only after this many smaller sizes fall short. */
const TOOTH_WIDTH = 25;

/**
 * The fewest trials an arm at which the two-sided Fisher test tells the two rates apart with the given power.
 * Null when the rates are equal or more than `MAX_TRIALS_AN_ARM` are needed.
 */
export function trialsToDetect(
  rateA: number,
  rateB: number,
  { alpha = 0.05, power = 0.8 }: { alpha?: number; power?: number } = {},
): number | null {
  for (const rate of [rateA, rateB]) {
    if (!(rate >= 0 && rate <= 1)) throw new RangeError(`a rate is ${rate}: use a number from 0 to 1`);
  }
  for (const [name, value] of Object.entries({ alpha, power })) {
    if (!(value > 0 && value < 1)) throw new RangeError(`${name} is ${value}: use a number between 0 and 1`);
  }
  if (rateA === rateB) return null;
  const suffices = (trials: number): boolean => fisherPower(rateA, rateB, trials, alpha) >= power;

  let short = 0;
  let enough = 1;
  while (!suffices(enough)) {
    if (enough === MAX_TRIALS_AN_ARM) return null;
    short = enough;
    enough = Math.min(2 * enough, MAX_TRIALS_AN_ARM);
  }
  while (enough - short > 1) {
    const middle = Math.floor((short + enough) / 2);
    if (suffices(middle)) enough = middle;
    else short = middle;
  }
  for (let trials = short - 1; trials >= Math.max(1, enough - TOOTH_WIDTH); trials--) {
    if (suffices(trials)) enough = trials;
  }
  return enough;
}

/** The chance that the two-sided Fisher test gives p <= alpha, with `trials` in each arm. */
export function fisherPower(rateA: number, rateB: number, trials: number, alpha: number): number {
  const a = binomial(trials, rateA);
  const b = binomial(trials, rateB);
  let power = 0;
  for (let failed = a.lowest + b.lowest; failed <= a.highest + b.highest; failed++) {
    const critical = criticalCount(trials, failed, alpha);
    for (let x = Math.max(a.lowest, failed - b.highest); x <= Math.min(a.highest, failed - b.lowest); x++) {
      if (x <= critical || failed - x <= critical) power += (a.chances[x] ?? 0) * (b.chances[failed - x] ?? 0);
    }
  }
  return power;
}

/** With `failed` failures over two equal arms, the most that the better arm can have in a significant table. */
function criticalCount(trials: number, failed: number, alpha: number): number {
  // By Hoeffding's bound the tail further out than this holds less than e^-50.
  const reach = 5 * Math.sqrt(Math.min(failed, 2 * trials - failed));
  let x = Math.max(0, failed - trials, Math.floor(failed / 2 - reach));
  let chance = Math.exp(logChoose(trials, x) + logChoose(trials, failed - x) - logChoose(2 * trials, failed));
  // Equal arms make the distribution symmetric, so the two-sided p is twice the tail.
  for (let tail = chance; 2 * tail <= alpha; tail += chance) {
    chance *= ((trials - x) * (failed - x)) / ((x + 1) * (trials - failed + x + 1));
    x++;
  }
  return x - 1;
}

/** The binomial chances by number of failures, filled in from `lowest` to `highest`. */
function binomial(trials: number, rate: number): { chances: Float64Array; lowest: number; highest: number } {
  const chances = new Float64Array(trials + 1);
  const fill = (failed: number): boolean => {
    const chance =
      rate === 0 || rate === 1
        ? Number(failed === rate * trials)
        : Math.exp(logChoose(trials, failed) + logLikelihood({ failed, trials }, rate));
    chances[failed] = chance;
    return chance > NEGLIGIBLE;
  };
  let lowest = Math.round(rate * trials);
  let highest = lowest;
  while (fill(lowest) && lowest > 0) lowest--;
  while (fill(highest) && highest < trials) highest++;
  return { chances, lowest, highest };
}
