import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ddmin } from '../../src/shrink/ddmin.ts';

test('is 1-minimal and keeps order for every predicate that fails on four items', async () => {
  const items = [1, 2, 4, 8];
  const wrong: number[] = [];
  // Bit s of the table says whether the subset with sum s fails; the top bit is the whole input.
  for (let table = 2 ** 15; table < 2 ** 16; table++) {
    const fails = (subset: readonly number[]) => ((table >> subset.reduce((sum, item) => sum + item, 0)) & 1) === 1;
    const result = await ddmin(items, async (subset) => fails(subset));
    const minimal = result.every((_, index) => !fails(result.toSpliced(index, 1)));
    const ordered = result.join() === items.filter((item) => result.includes(item)).join();
    if (!fails(result) || !minimal || !ordered || (fails([]) && result.length > 0)) wrong.push(table);
  }
  expect(wrong).toEqual([]);
});

test('finds exactly the needed items and asks about no subset twice', async () => {
  const items = [...Array(30).keys()];
  await fc.assert(
    fc.asyncProperty(fc.subarray(items, { maxLength: 6 }), async (needed) => {
      const asked: string[] = [];
      const result = await ddmin(items, async (subset) => {
        asked.push(subset.join());
        return needed.every((item) => subset.includes(item));
      });
      expect(result).toEqual(needed);
      expect(new Set(asked).size).toBe(asked.length);
    }),
    { seed: 1 },
  );
});

test('equal items count separately', async () => {
  expect(await ddmin([...'aabaa'], async (subset) => subset.filter((item) => item === 'a').length >= 3)).toEqual([
    ...'aaa',
  ]);
});

test('an empty input needs no question', async () => {
  expect(await ddmin([], () => Promise.reject(new Error('asked')))).toEqual([]);
});
