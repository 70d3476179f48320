import { gammaln } from 'simple-statistics';

/** The logarithm of the binomial coefficient, which itself overflows from n = 1,030. */
export function logChoose(n: number, k: number): number {
  return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1);
}
