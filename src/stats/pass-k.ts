import type { Count } from './count.ts';

/** The unbiased estimate of the chance that k trials all pass: the share of k-subsets without a failure. */
export function passK({ failed, trials }: Count, k: number): number | null {
  if (trials < k) return null;
  let share = 1;
  for (let drawn = 0; drawn < k; drawn++) share *= Math.max(0, trials - failed - drawn) / (trials - drawn);
  return share;
}
