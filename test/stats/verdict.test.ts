import { describe, expect, test } from 'vitest';
import { outlookOf } from '../../src/stats/outlook.ts';
import { seededRandom } from '../../src/stats/random.ts';
import { evidenceOf, THRESHOLD, verdictOf } from '../../src/stats/verdict.ts';

const of = (failed, trials) => ({ failed, trials });

test.each([
  [of(4, 4), of(0, 4), 'confirmed'],
  [of(3, 3), of(0, 6), 'confirmed'],
  [of(7, 14), of(0, 14), 'confirmed'],
  [of(9, 36), of(0, 36), 'flaky'],
  [of(20, 80), of(1, 80), 'flaky'],
  [of(32, 80), of(4, 80), 'flaky'],
  [of(300, 1000), of(20, 1000), 'flaky'],
  [of(3000, 10_000), of(600, 10_000), 'flaky'],
  [of(14, 14), of(5, 14), 'confirmed'],
  [of(3000, 4000), of(0, 4000), 'confirmed'],
  [of(3, 3), of(0, 1), 'unconfirmed'],
  [of(3, 3), of(0, 3), 'unconfirmed'],
  [of(3, 5), of(0, 5), 'unconfirmed'],
  [of(50, 50), of(0, 0), 'unconfirmed'],
  [of(0, 0), of(0, 50), 'unconfirmed'],
  [of(0, 50), of(50, 50), 'unconfirmed'],
  [of(400, 1000), of(400, 1000), 'unconfirmed'],
])('%j against a control of %j is %s', (fresh, control, status) => {
  expect(verdictOf(fresh, control)).toBe(status);
});

/**
 * The exact chance that the verdict is ever upheld when it is read after every pair of trials. With chance `shared`,
 * a pair's outcome is decided in the opening that both have in common.
 */
function chanceOfUpholding(planRate, controlRate, { shared = 0, pairs = 60 } = {}) {
  const chanceOf = (plan, control) =>
    (1 - shared) * (plan ? planRate : 1 - planRate) * (control ? controlRate : 1 - controlRate) +
    (plan === control ? shared * (control ? controlRate : 1 - controlRate) : 0);
  let [open, upheld] = [new Map([[0, 1]]), 0];
  for (let trials = 1; trials <= pairs; trials++) {
    const next = new Map();
    for (const [counts, chance] of open) {
      for (const plan of [0, 1]) {
        for (const control of [0, 1]) {
          const key = counts + 1000 * plan + control;
          next.set(key, (next.get(key) ?? 0) + chance * chanceOf(plan, control));
        }
      }
    }
    for (const [key, chance] of next) {
      const isUpheld =
        chance > 1e-9 && verdictOf(of(Math.floor(key / 1000), trials), of(key % 1000, trials)) !== 'unconfirmed';
      if (isUpheld) upheld += chance;
      if (isUpheld || chance <= 1e-9) next.delete(key);
    }
    open = next;
  }
  return upheld;
}

describe.each([0.02, 0.1, 0.2, 0.4])('at a background of %d, a plan with no effect', (rate) => {
  test('is upheld less than once in 100, and less still when it shares its openings', () => {
    const [apart, shared] = [0, 0.5].map((part) => chanceOfUpholding(rate, rate, { shared: part }));
    expect(apart).toBeLessThan(1 / THRESHOLD);
    expect(shared).toBeLessThan(apart);
  });

  test('is seldom upheld by one who picks the arm that looks best after every trial', () => {
    const random = seededRandom(`greedy ${rate}`);
    const runs = Array.from({ length: 400 }, () => {
      const [fresh, control] = [of(0, 0), of(0, 0)];
      for (let trial = 0; trial < 40; trial++) {
        const arm = control.failed === 0 && control.trials < 2 * fresh.failed ? control : fresh;
        arm.trials++;
        arm.failed += Number(random() < rate);
        if (verdictOf(fresh, control) !== 'unconfirmed') return true;
      }
      return false;
    });
    expect(runs.filter(Boolean).length).toBeLessThan(9);
  });
});

test.each([
  [1, 0, 4, 0.999],
  [0.6, 0, 30, 0.99],
  [0.25, 0, 80, 0.95],
  [0.3, 0.02, 80, 0.9],
  [0.4, 0.05, 80, 0.95],
  [0.6, 0.2, 80, 0.8],
  [1, 0.35, 30, 0.99],
])('a rate of %d over a background of %d is upheld within %i pairs', (plan, control, pairs, least) => {
  expect(chanceOfUpholding(plan, control, { pairs })).toBeGreaterThan(least);
});

test('the outlook falls with each pass, and with a control that fails too', () => {
  const chance = (fresh, control) => outlookOf(fresh, control).chance;
  expect(chance(of(0, 4), of(0, 4))).toBeLessThan(chance(of(0, 1), of(0, 4)));
  expect(chance(of(1, 1), of(2, 4))).toBeLessThan(chance(of(1, 1), of(0, 4)));
  const trials = outlookOf(of(2, 2), of(0, 2)).trialsToReach(THRESHOLD, 80);
  expect(evidenceOf(of(trials, trials), of(0, trials))).toBeGreaterThan(THRESHOLD);
  expect(trials).toBeLessThan(6);
});
