import fc from 'fast-check';
import { sum } from 'simple-statistics';
import { describe, expect, it } from 'vitest';
import { coverOf } from '../../bench/search/ceiling.ts';
import { coverBound, greedyCover } from '../../bench/search/cover.ts';
import { soundWorkflow } from '../../bench/search/generated.ts';

function bestCover({ weights, sets }, count, chosen = []) {
  if (count === 0 || sets.length === 0) return sum([...new Set(chosen)].map((item) => weights[item]));
  return Math.max(
    ...sets.map((set, at) => bestCover({ weights, sets: sets.slice(at + 1) }, count - 1, [...chosen, ...set])),
  );
}

describe('the ceiling on what a number of plans can show', () => {
  it('has the best choice between its two figures', () => {
    const covers = fc.record({
      weights: fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 8, maxLength: 8 }),
      sets: fc.array(fc.subarray([0, 1, 2, 3, 4, 5, 6, 7]), { minLength: 1, maxLength: 7 }),
    });
    fc.assert(
      fc.property(covers, fc.integer({ min: 1, max: 4 }), (cover, count) => {
        const best = bestCover(cover, count);
        expect(greedyCover(cover, count)).toBeLessThanOrEqual(best);
        expect(coverBound(cover, count)).toBeGreaterThanOrEqual(best - 1e-9);
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  it('does not count twice what the sets share', () => {
    const cover = { weights: [10, 1, 1, 1, 1], sets: [1, 2, 3, 4].map((own) => [0, own]) };
    expect(greedyCover(cover, 2)).toBe(12);
    expect(coverBound(cover, 2)).toBeLessThan(12.1);
  });

  it.each(['guard 0', 'guard 1'])('has a plan of three faults for each defect of %s, but not one of two', (seed) => {
    const unshownAt = (depth) => {
      const { weights, sets } = coverOf(soundWorkflow(seed, 4), depth, 200);
      return weights.length - new Set(sets.flat()).size;
    };
    expect(unshownAt(3)).toBe(0);
    expect(unshownAt(2)).toBeGreaterThan(0);
  });
});
