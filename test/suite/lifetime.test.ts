import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { asOneCommand, lifetimeOfSuite } from '../../src/suite/lifetime.ts';

test.each([
  [[2, 6, 4], 'acb'],
  [[6, 2, 4], 'bca'],
])('commands that overlap and take %j turns each keep one lifetime, and end only that', async (turns, order) => {
  let ended = '';
  const command = (name, count) =>
    asOneCommand(async () => {
      const own = lifetimeOfSuite('shop');
      own.atEnd(() => (ended += name));
      for (let turn = 0; turn < count; turn++) await nextTurn();
      expect(lifetimeOfSuite('shop')).toBe(own);
      return own;
    });
  const lifetimes = await Promise.all(turns.map((count, at) => command('abc'[at], count)));
  expect([new Set(lifetimes).size, ended, lifetimeOfSuite('shop')]).toEqual([3, order, undefined]);
});
