import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fisherGreater, fisherTwoSided } from '../../src/stats/fisher.ts';
import { counts, exactGreater, exactTwoSided } from './exact.ts';

const of = (failed: number, trials: number) => ({ failed, trials });

test('reproduces the published p-values', () => {
  expect(fisherTwoSided(of(8, 220), of(13, 191)).toFixed(3)).toBe('0.179');
  expect(fisherTwoSided(of(19, 40), of(4, 40)).toFixed(4)).toBe('0.0004');
});

test.each([8, 300])('agrees with the exact definition for up to %i trials', (maxTrials) => {
  fc.assert(
    fc.property(counts(maxTrials), counts(maxTrials), (a, b) => {
      expect(fisherTwoSided(a, b) / exactTwoSided(a, b)).toBeCloseTo(1, 9);
      expect(fisherGreater(a, b) / exactGreater(a, b)).toBeCloseTo(1, 9);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('is accurate far out in the tail', () => {
  expect(fisherTwoSided(of(400, 400), of(0, 400)) / exactTwoSided(of(400, 400), of(0, 400))).toBeCloseTo(1, 9);
  expect(fisherGreater(of(2600, 4000), of(2000, 4000)) / exactGreater(of(2600, 4000), of(2000, 4000))).toBeCloseTo(
    1,
    8,
  );
});

test('holds at 100,000 trials an arm', () => {
  const [a, b] = [of(50_500, 100_000), of(50_000, 100_000)];
  // The normal approximation with continuity correction, z = 2.2316, is good to four places here.
  expect(fisherTwoSided(a, b)).toBeCloseTo(0.02564, 4);
  expect(fisherTwoSided(a, b) / fisherGreater(a, b)).toBeCloseTo(2, 6);
  expect(fisherTwoSided(of(100_000, 100_000), of(0, 100_000))).toBe(0);
});

test('no trials and equal counts are no evidence', () => {
  expect(fisherTwoSided(of(0, 0), of(0, 0))).toBe(1);
  expect(fisherTwoSided(of(7, 20), of(7, 20))).toBe(1);
  expect(fisherGreater(of(0, 5), of(3, 5))).toBe(1);
});

test.each([of(6, 5), of(-1, 5), of(1.5, 5), of(Number.NaN, 5)])('refuses $failed of $trials', (count) => {
  expect(() => fisherTwoSided(count, of(1, 5))).toThrow(`${count.failed} failed of 5 is not a count`);
});
