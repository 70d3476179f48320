import fc from 'fast-check';
import { expect, test } from 'vitest';
import { differenceInterval, wilsonInterval } from '../../src/stats/wilson.ts';
import { counts } from './exact.ts';

test.each([
  [8, 220, [2, 7]],
  [6, 41, [7, 28]],
  [7, 150, [2, 9]],
])('reproduces the published interval of %i/%i', (failed, trials, percents) => {
  expect(wilsonInterval({ failed, trials }).map((end) => Math.round(100 * end))).toEqual(percents);
});

test.each([
  [0.95, 1.959964],
  [0.99, 2.575829],
])('at %f, each inner end is the rate from which the count lies z standard errors', (confidence, z) => {
  fc.assert(
    fc.property(counts(5000), ({ failed, trials }) => {
      const [low, high] = wilsonInterval({ failed, trials }, confidence);
      const score = (rate: number) => (failed - trials * rate) / Math.sqrt(trials * rate * (1 - rate));
      if (failed === 0) expect(low).toBe(0);
      else expect(score(low)).toBeCloseTo(z, 5);
      if (failed === trials) expect(high).toBe(1);
      else expect(score(high)).toBeCloseTo(-z, 5);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('no trials rule nothing out', () => {
  expect(wilsonInterval({ failed: 0, trials: 0 })).toEqual([0, 1]);
  expect(differenceInterval({ failed: 0, trials: 0 }, { failed: 1, trials: 2 })).toEqual([-1, 1]);
});

test('refuses a confidence given in percent', () => {
  expect(() => wilsonInterval({ failed: 1, trials: 2 }, 95)).toThrow('confidence is 95');
});

test('the difference is of b minus a, by the score method', () => {
  const rounded = (ends: number[]) => ends.map((end) => end.toFixed(4));
  const [a, b] = [
    { failed: 48, trials: 80 },
    { failed: 56, trials: 70 },
  ];
  expect(rounded(differenceInterval(a, b))).toEqual(['0.0524', '0.3339']);
  expect(rounded(differenceInterval(b, a))).toEqual(['-0.3339', '-0.0524']);
  expect(rounded(differenceInterval({ failed: 0, trials: 10 }, { failed: 10, trials: 10 }))).toEqual([
    '0.6075',
    '1.0000',
  ]);
});
