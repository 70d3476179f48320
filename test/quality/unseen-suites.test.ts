import { describe, expect, test } from 'vitest';
import { unseenSubjects } from '../../bench/search/unseen/index.ts';
import { parsePlan } from '../../src/fault/parse.ts';
import { printFault, printPlan } from '../../src/fault/print.ts';
import { FaultSpace } from '../../src/fault/space.ts';
import { trial } from '../tasks/trial.ts';

// Titles number the defects, so that a run does not give them away to whoever tunes the search.
describe.each(unseenSubjects().map((subject) => ({ ...subject, name: subject.suite.name })))('$name', (subject) => {
  const { suite, planted } = subject;
  const run = (task, faults) => trial(suite, 'agent', task, printPlan(faults), { system: '' });

  test.each(suite.tasks.map(({ id }) => id))('does %s without faults', async (task) => {
    const { checks, answer, calls } = await run(task, []);
    expect(checks).toEqual([]);
    expect(answer).toMatch(/^Done[^[]*$/);
    expect(calls.length).toBeGreaterThanOrEqual(3);
    expect(calls.length).toBeLessThanOrEqual(10);
  });

  describe.each(planted)('defect %#', (defect) => {
    const { task } = defect.example;
    const plan = parsePlan(defect.example.plan);
    const shownBy = async (faults) => {
      const record = await run(task, faults);
      return planted.filter(({ showsIn }) => showsIn({ task, plan: printPlan(faults), checks: record.checks, record }));
    };

    test('is the one that its example shows', async () => {
      expect(await shownBy(plan)).toEqual([defect]);
    });

    test('needs every fault, even if another becomes an outage', async () => {
      for (const left of plan.keys()) {
        const rest = plan.toSpliced(left, 1);
        const outages = rest.map((fault, at) =>
          rest.with(at, { ...fault, lasting: true, kind: 'fail_before', params: {} }),
        );
        for (const smaller of [rest, ...outages]) expect(await shownBy(smaller)).not.toContain(defect);
      }
    });

    test('takes only faults that search can place', async () => {
      const { tools } = await suite.world({ task: suite.tasks.find(({ id }) => id === task) });
      const baselines = await Promise.all(suite.tasks.map(({ id }) => run(id, [])));
      const space = new FaultSpace({ faults: ['all'], tools, samples: baselines.flatMap(({ calls }) => calls) });
      for (const [at, fault] of plan.entries()) {
        const { calls } = await run(task, plan.slice(0, at));
        expect(space.faultsIn(calls).map(printFault)).toContain(printFault(fault));
      }
    });
  });
});
