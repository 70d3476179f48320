import fc from 'fast-check';
import { expect, test } from 'vitest';
import { holmAdjust } from '../../src/stats/holm.ts';

test('adjusts in the order given, never below a smaller p and never above 1', () => {
  expect(holmAdjust([0.04, 0.01, 0.03, 0.005])).toEqual([0.06, 0.03, 0.06, 0.02]);
  expect(holmAdjust([0.9, 0.8])).toEqual([1, 1]);
  expect(holmAdjust([])).toEqual([]);
});

test('agrees with closed testing: the worst Bonferroni p of any family that holds the test', () => {
  const p = fc.nat(1000).map((n) => n / 1000);
  fc.assert(
    fc.property(fc.array(p, { maxLength: 6 }), (pValues) => {
      const closed = pValues.map(() => 0);
      for (let mask = 1; mask < 2 ** pValues.length; mask++) {
        const family = [...pValues.entries()].filter(([index]) => mask & (1 << index));
        const bonferroni = Math.min(1, ...family.map(([, value]) => value * family.length));
        for (const [index] of family) closed[index] = Math.max(closed[index] ?? 0, bonferroni);
      }
      expect(holmAdjust(pValues)).toEqual(closed);
    }),
    { seed: 1 },
  );
});

test('refuses what is not a p-value', () => {
  expect(() => holmAdjust([0.1, Number.NaN])).toThrow('p-value 1 is NaN');
});
