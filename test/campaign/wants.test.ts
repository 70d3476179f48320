import fc from 'fast-check';
import { expect, test } from 'vitest';
import { weigh } from '../../src/campaign/jobs/wants.ts';
import { parsePlan } from '../../src/fault/parse.ts';
import { evidenceOf, THRESHOLD } from '../../src/stats/verdict.ts';

const lead = { task: 'fee', plan: parsePlan('charge#0:fail_after'), checks: ['one_fee'], temperature: 0, calls: 3 };

/** The trials that each arm is to have next; undefined once the lead is settled. */
function nextAfter(arms) {
  const state = { arms: () => arms, count: () => arms.fresh, series: () => new Map() };
  const { isSettled, wants } = weigh(lead, { state, method: { confirmTrials: 5 }, bar: THRESHOLD, turns: 5 });
  const trialsOf = (faults) => wants.find(({ plan }) => plan.length === faults).trials;
  return isSettled ? undefined : { fresh: trialsOf(1), control: trialsOf(0) };
}

const count = fc.nat(90).chain((trials) => fc.record({ trials: fc.constant(trials), failed: fc.nat(trials) }));

test('an open lead always asks for a trial that it has not had', () => {
  const asksForMore = (arms) => {
    const next = nextAfter(arms);
    fc.pre(next !== undefined);
    return next.fresh > arms.fresh.trials || next.control > arms.control.trials;
  };
  fc.assert(fc.property(fc.record({ fresh: count, control: count }), asksForMore), { seed: 1, numRuns: 100 });
});

test('a lead gets no control until it has failed again', () => {
  expect(nextAfter({ fresh: { failed: 0, trials: 2 }, control: { failed: 0, trials: 0 } })).toEqual({
    fresh: 3,
    control: 0,
  });
});

test.each([0, 1, 3])('after %i passes, a lead asks for trials that could uphold it, and no control more', (passes) => {
  const next = nextAfter({ fresh: { failed: 1, trials: 1 + passes }, control: { failed: 0, trials: 0 } });
  const atBest = (controls) =>
    evidenceOf({ failed: next.fresh - passes, trials: next.fresh }, { failed: 0, trials: controls });
  expect(atBest(next.control)).toBeGreaterThanOrEqual(THRESHOLD);
  expect(atBest(next.control - 1)).toBeLessThan(THRESHOLD);
});
