import { logChoose } from './choose.ts';
import { type Count, checkCount } from './count.ts';

/** Tables that are equally likely in theory differ by rounding; within this factor they are tied. */
const TIE = 1 + 1e-7;

/** Fisher's exact test: the chance, if both rates are equal, of a table no more likely than this one. */
export function fisherTwoSided(a: Count, b: Count): number {
  return shareOfTables(a, b, (_, chance, observed) => chance <= observed * TIE);
}

/** Fisher's exact test, one-sided: small when `a` fails more often than `b`. */
export function fisherGreater(a: Count, b: Count): number {
  return shareOfTables(a, b, (failedInA) => failedInA >= a.failed);
}

/** Sums the hypergeometric chances of the extreme tables among those with the observed margins. */
function shareOfTables(
  a: Count,
  b: Count,
  isExtreme: (failedInA: number, chance: number, observed: number) => boolean,
): number {
  checkCount(a);
  checkCount(b);
  const failed = a.failed + b.failed;
  const logTables = logChoose(a.trials + b.trials, failed);
  const chanceOf = (failedInA: number): number =>
    Math.exp(logChoose(a.trials, failedInA) + logChoose(b.trials, failed - failedInA) - logTables);
  const observed = chanceOf(a.failed);
  const lowest = Math.max(0, failed - b.trials);
  const highest = Math.min(a.trials, failed);
  const mode = Math.floor(((a.trials + 1) * (failed + 1)) / (a.trials + b.trials + 2));

  let extreme = 0;
  let all = 0;
  // Chances fall on both sides of the mode, so each walk can end where they underflow.
  for (const step of [1, -1]) {
    for (let x = step === 1 ? mode : mode - 1; x >= lowest && x <= highest; x += step) {
      const chance = chanceOf(x);
      if (chance === 0) break;
      all += chance;
      if (isExtreme(x, chance, observed)) extreme += chance;
    }
  }
  // Dividing cancels the rounding that all terms share, and gives exactly 1 when every table counts.
  return extreme / all;
}
