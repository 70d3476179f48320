import { expect, test } from 'vitest';
import { type Coin, coin, score, underNoise } from '../../bench/shrink/coins.ts';
import { plainDdmin } from '../../bench/shrink/rivals.ts';

const SEED = 'quality';

test.each([
  { rate: 0.7, exact: 0.98, trials: 55 },
  { rate: 0.3, exact: 0.95, trials: 170 },
])('2 of 8 failing at $rate: $exact exact within $trials trials', async ({ rate, exact, trials }) => {
  const result = await score(underNoise(), coin(8, 2, rate, 0.02), 300, SEED);
  expect(result.exact).toBeGreaterThanOrEqual(exact);
  expect(result.meanTrials).toBeLessThanOrEqual(trials);
});

test('the same coin defeats plain ddmin', async () => {
  const { exact } = await score(plainDdmin({ needed: 1, trials: 1 }), coin(8, 2, 0.7, 0.02), 300, SEED);
  expect(exact).toBeLessThan(0.7);
});

const withCauses = (...causes: Coin['causes']): Coin => ({ size: 8, causes, background: 0.02 });

test.each([
  ['one item needed', coin(8, 1, 0.7, 0.02), 0.95, 45],
  ['three items needed', coin(8, 3, 0.7, 0.02), 0.95, 80],
  ['all items needed', coin(4, 4, 0.7, 0.02), 0.95, 65],
  ['a one-in-four failure', coin(2, 2, 0.25, 0.02), 0.93, 80],
  ['a certain failure over a background of 0.2', coin(8, 2, 1, 0.2), 0.93, 55],
  ['two causes', withCauses({ needs: [0, 1], rate: 0.5 }, { needs: [2, 3], rate: 0.5 }), 0.93, 80],
  ['a pair with a weaker single', withCauses({ needs: [0, 1], rate: 0.73 }, { needs: [0], rate: 0.25 }), 0.93, 90],
  ['an empty plan that fails alike', { size: 4, causes: [], background: 0.5 }, 0.85, 85],
  ['nothing but a rare background', { size: 3, causes: [], background: 0.02 }, 0.88, 45],
])('%s', async (_, subject, exact, trials) => {
  const result = await score(underNoise(), subject, 100, SEED);
  expect(result.exact).toBeGreaterThanOrEqual(exact);
  expect(result.meanTrials).toBeLessThanOrEqual(trials);
});

test('expecting steady verdicts, it is cheap when right and adapts when wrong', async () => {
  const steady = await score(underNoise(true), coin(3, 2, 1, 0), 30, SEED);
  expect(steady.exact).toBe(1);
  expect(steady.meanTrials).toBeLessThanOrEqual(8);
  expect((await score(underNoise(true), coin(3, 2, 0.7, 0.02), 200, SEED)).exact).toBeGreaterThanOrEqual(0.85);
});
