import { probit } from 'simple-statistics';
import { type Count, checkCount } from './count.ts';

/** Wilson's score interval for a failure rate. No trials rule nothing out, so they give [0, 1]. */
export function wilsonInterval(count: Count, confidence = 0.95): [number, number] {
  checkCount(count);
  if (!(confidence > 0 && confidence < 1)) {
    throw new RangeError(`confidence is ${confidence}: use a number between 0 and 1, such as 0.95`);
  }
  const { failed, trials } = count;
  if (trials === 0) return [0, 1];
  const z = probit((1 + confidence) / 2);
  const centre = (failed + (z * z) / 2) / (trials + z * z);
  const margin = (z * Math.sqrt((failed * (trials - failed)) / trials + (z * z) / 4)) / (trials + z * z);
  // The ends are exact in theory; rounding must not move them.
  return [failed === 0 ? 0 : centre - margin, failed === trials ? 1 : centre + margin];
}

/** Newcombe's hybrid score interval for the rate of `b` minus the rate of `a`; [-1, 1] if either has no trials. */
export function differenceInterval(a: Count, b: Count, confidence = 0.95): [number, number] {
  const [lowA, highA] = wilsonInterval(a, confidence);
  const [lowB, highB] = wilsonInterval(b, confidence);
  if (a.trials === 0 || b.trials === 0) return [-1, 1];
  const rateA = a.failed / a.trials;
  const rateB = b.failed / b.trials;
  return [
    Math.max(-1, rateB - rateA - Math.hypot(rateB - lowB, highA - rateA)),
    Math.min(1, rateB - rateA + Math.hypot(highB - rateB, rateA - lowA)),
  ];
}
