import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fisherPower, trialsToDetect } from '../../src/stats/power.ts';
import { exactPower } from './exact.ts';

const rate = fc.nat(100).map((percent) => percent / 100);

test('power agrees with a sum over every table', () => {
  fc.assert(
    fc.property(rate, rate, fc.integer({ min: 1, max: 30 }), fc.constantFrom(0.05, 0.01), (a, b, trials, alpha) => {
      expect(fisherPower(a, b, trials, alpha)).toBeCloseTo(exactPower(a, b, trials, alpha), 9);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('gives the first size with enough power, though power is not monotone', () => {
  fc.assert(
    fc.property(rate, rate, fc.constantFrom(0.5, 0.8, 0.95), (a, b, power) => {
      fc.pre(Math.abs(a - b) >= 0.15);
      let first = 1;
      while (fisherPower(a, b, first, 0.05) < power) first++;
      expect(trialsToDetect(a, b, { alpha: 0.05, power })).toBe(first);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('never against always takes four trials an arm', () => {
  expect(trialsToDetect(0, 1)).toBe(4);
});

test('large sizes match the normal approximation with continuity correction', () => {
  expect((trialsToDetect(0.1, 0.12) ?? 0) / 3940).toBeCloseTo(1, 1);
});

test('is null for equal rates and past the limit', () => {
  expect(trialsToDetect(0.3, 0.3)).toBeNull();
  expect(trialsToDetect(0.5, 0.501)).toBeNull();
});

test('refuses impossible rates and levels', () => {
  expect(() => trialsToDetect(30, 0.1)).toThrow('a rate is 30');
  expect(() => trialsToDetect(0.3, 0.1, { power: 1 })).toThrow('power is 1');
});
