import { expect, test } from 'vitest';
import { seededRandom, shuffled } from '../../src/stats/random.ts';

/** Pearson's statistic against equal shares of `kinds` outcomes. */
function chiSquared(outcomes: unknown[], kinds: number) {
  const seen = new Map<unknown, number>();
  for (const outcome of outcomes) seen.set(outcome, (seen.get(outcome) ?? 0) + 1);
  expect(seen.size).toBe(kinds);
  const expected = outcomes.length / kinds;
  return [...seen.values()].reduce((sum, count) => sum + (count - expected) ** 2 / expected, 0);
}

test('a seed fixes the numbers', () => {
  const draw = (seed: string) => Array.from({ length: 5 }, seededRandom(seed));
  expect(draw('a')).toEqual(draw('a'));
  expect(new Set([...draw('a'), ...draw('b'), ...draw('')]).size).toBe(15);
});

test('the first numbers of neighbouring seeds are uniform and unrelated', () => {
  const fifth = (seed: number) => Math.floor(5 * seededRandom(`trial/${seed}`)());
  const pairs = Array.from({ length: 5000 }, (_, index) => `${fifth(2 * index)},${fifth(2 * index + 1)}`);
  // The 99.9th percentile for 24 degrees of freedom.
  expect(chiSquared(pairs, 25)).toBeLessThan(51.2);
});

test('shuffling gives every order alike and leaves its input alone', () => {
  const random = seededRandom('shuffle');
  const items = Object.freeze([1, 2, 3]);
  const orders = Array.from({ length: 6000 }, () => shuffled(items, random).join());
  // The 99.9th percentile for 5 degrees of freedom.
  expect(chiSquared(orders, 6)).toBeLessThan(20.5);
});
