/** The slow definitions, in whole numbers, that the fast statistics must agree with. */
import fc from 'fast-check';
import type { Count } from '../../src/stats/count.ts';

export const counts = (maxTrials: number) =>
  fc.nat(maxTrials).chain((trials) => fc.record({ failed: fc.nat(trials), trials: fc.constant(trials) }));

/** Row n of Pascal's triangle. */
function pascal(n: number) {
  const row = [1n];
  for (let k = 1; k <= n; k++) row.push(((row[k - 1] ?? 0n) * BigInt(n - k + 1)) / BigInt(k));
  return row;
}

function share(a: Count, b: Count, extreme: (failedInA: number, ways: bigint, observed: bigint) => boolean) {
  const inB = pascal(b.trials);
  const tables = pascal(a.trials).map((ways, x) => ways * (inB[a.failed + b.failed - x] ?? 0n));
  const total = (some: bigint[]) => some.reduce((sum, ways) => sum + ways, 0n);
  const scale = 10n ** 300n;
  const chosen = tables.filter((ways, x) => extreme(x, ways, tables[a.failed] ?? 0n));
  return Number((total(chosen) * scale) / total(tables)) / Number(scale);
}

export const exactTwoSided = (a: Count, b: Count) => share(a, b, (_, ways, observed) => ways <= observed);
export const exactGreater = (a: Count, b: Count) => share(a, b, (failedInA) => failedInA >= a.failed);

export function exactPower(rateA: number, rateB: number, trials: number, alpha: number) {
  const chances = (rate: number) =>
    pascal(trials).map((ways, k) => Number(ways) * rate ** k * (1 - rate) ** (trials - k));
  let power = 0;
  for (const [x, inA] of chances(rateA).entries()) {
    for (const [y, inB] of chances(rateB).entries()) {
      if (exactTwoSided({ failed: x, trials }, { failed: y, trials }) <= alpha) power += inA * inB;
    }
  }
  return power;
}
