import { describe, expect, test } from 'vitest';
import { depot } from '../../bench/capped/field/depot.ts';
import { HELD_OUT } from '../../bench/capped/held-out/index.ts';
import { LIFELIKE } from '../../bench/capped/suites/index.ts';
import { parsePlan } from '../../src/fault/parse.ts';
import { printFault, printPlan } from '../../src/fault/print.ts';
import { FaultSpace } from '../../src/fault/space.ts';
import { repeat, trial } from '../tasks/trial.ts';

const shareOf = (trials, holds) => trials.filter(holds).length / trials.length;
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const valuesIn = (json) => (typeof json === 'object' && json !== null ? Object.values(json).flatMap(valuesIn) : [json]);
const harmIn = ({ checks }) => checks.filter((check) => check !== 'task_check');

// Titles number the flaws, so that a run does not give the held-out ones away to whoever tunes the search.
describe.each([...LIFELIKE, depot, ...HELD_OUT].map((entry) => ({ ...entry, name: entry.suite.name })))(
  '$name',
  ({ suite, flaws }) => {
    const tasks = suite.tasks.map(({ id }) => id);
    const warm = (times, model, task, plan = '') =>
      repeat(times, (draw) => trial(suite, model, task, plan, { temperature: 0.7, draw: `${model}/${task}/${draw}` }));

    test('does each task at temperature 0, in a few calls with wide results', async () => {
      const trials = await Promise.all(tasks.map((task) => trial(suite, 'flawed', task)));
      expect(trials.flatMap(({ checks }) => checks)).toEqual([]);
      expect(trials.map(({ calls }) => calls.length).filter((length) => length < 4 || length > 8)).toEqual([]);
      const results = trials.flatMap(({ calls }) => calls.map(({ sent }) => JSON.parse(sent.content[0].text)));
      const width = median(results.map((result) => valuesIn(result).length));
      expect(width).toBeGreaterThanOrEqual(20);
      expect(width).toBeLessThanOrEqual(40);
    });

    // The twins run one script with one noise, so their trials count together.
    test('without faults, the twins leave some tasks undone and do no harm', async () => {
      const runs = ['flawed', 'sound'].flatMap((model) => tasks.map((task) => warm(30, model, task)));
      const trials = (await Promise.all(runs)).flat();
      expect(trials.flatMap(harmIn)).toEqual([]);
      const undone = shareOf(trials, ({ checks }) => checks.includes('task_check'));
      // The true shares are 0.20 to 0.27, and these bounds lie over three standard errors out.
      expect(undone).toBeGreaterThan(0.11);
      expect(undone).toBeLessThan(0.36);
    });

    describe.each(flaws)('flaw %#', (flaw) => {
      const { task, plan, check, rate } = flaw;
      const faults = parsePlan(plan);
      const breaks = ({ checks }) => checks.includes(check);

      test('shows at about its rate, and never in the sound twin', async () => {
        const struck = (await warm(40, 'flawed', task, plan)).filter(({ fired }) => fired.length >= faults.length);
        const margin = 3.5 * Math.sqrt((rate * (1 - rate)) / struck.length);
        expect(Math.abs(shareOf(struck, breaks) - rate) <= margin).toBe(true);
        expect(struck.some(breaks)).toBe(true);
        expect((await warm(10, 'sound', task, plan)).flatMap(harmIn).length).toBe(0);
      });

      test('needs each of its faults, and search can place them', async () => {
        const { tools } = await suite.world({ task: suite.tasks.find(({ id }) => id === task) });
        for (const [at, fault] of faults.entries()) {
          const { calls } = await trial(suite, 'flawed', task, printPlan(faults.slice(0, at)));
          const offered = new FaultSpace({ faults: ['all'], tools, samples: calls }).faultsIn(calls).map(printFault);
          // Search gives a made-up reply the words of the real one.
          expect(offered.map((text) => text.replace(/\(result=.*/, '')).includes(printFault(fault))).toBe(true);
          // What happens without any fault has been seen above.
          const without = faults.length > 1 ? await warm(10, 'flawed', task, printPlan(faults.toSpliced(at, 1))) : [];
          expect(without.some(breaks)).toBe(false);
        }
      });

      test('is credited for its own findings only', () => {
        const credited = (plan, checks = [check]) => flaws.filter(({ shows }) => shows({ task, plan, checks }));
        expect(credited(plan).map((other) => other === flaw)).toEqual([true]);
        expect(credited(flaws.map((other) => other.plan).join(' + ')).length).toBe(1);
        expect(credited(plan, ['task_check']).length).toBe(0);
        expect(credited('other#0:fail_before').length).toBe(0);
        expect(credited(`${plan} + other#0:duplicate`).length).toBe(0);
        expect(credited(`other#0:phantom_success + ${plan}`).length).toBe(0);
      });
    });
  },
);
