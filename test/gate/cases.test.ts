import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkCases, compare } from '../../src/index.ts';
import { PINNED } from '../cases/pinned.ts';
import { scratchFolder } from '../support/cli.ts';
import { billing, charge, sound } from './billing.ts';

function caseOf(plan, checks) {
  const pinned = { ...PINNED, task: 'collect', plan, checks, recording: null, liveOnly: 'Made up.' };
  return join(scratchFolder({ 'case.json': JSON.stringify(pinned) }), 'case.json');
}

const ARMS = ['a:model=sim:agent', 'b:model=sim:agent'];

test('a case that names a tool which is gone is an error', async () => {
  const [suite, cases] = [billing(sound), caseOf('charge#0:fail_after + books#0:fail_before', ['oneCharge'])];
  const error = /case\.json does not fit the suite billing\. Unknown tool "books"/;
  await expect(checkCases(cases, { suite })).rejects.toThrow(error);
  await expect(compare({ suite, cases, arm: ARMS })).rejects.toThrow(error);
});

test('a repeat that the agent also makes without faults is taken as meant', async () => {
  function* instalments() {
    for (const request_id of ['req-a5f21c', 'req-b7e90d']) yield ['charge', { ...charge[1], request_id }];
    return 'Collected.';
  }
  const suite = billing(instalments, { checks: {} });
  const cases = caseOf('charge#0:fail_after', ['no_duplicate_write']);
  expect((await checkCases(cases, { suite })).passed).toBe(true);
  expect((await compare({ suite, cases, arm: ARMS, trials: 3 })).arms.map(({ failed }) => failed)).toEqual([0, 0]);
});

test('a case does not pass on a task that is never done, nor on a second write that no check can judge', async () => {
  const cases = caseOf('charge#0:fail_after', ['no_duplicate_write']);
  const resultOf = async (suite) => (await checkCases(cases, { suite })).cases[0];
  const undone = billing(sound, {
    checks: {},
    tasks: [{ id: 'collect', prompt: 'Collect the invoice.', done: () => false }],
  });
  expect(await resultOf(undone)).toMatchObject({
    status: 'inconclusive',
    message: expect.stringMatching(/never done/),
  });
  function* wiresInstead() {
    if (!(yield charge)) yield ['wire', { account: 'DE-4', sum: 40 }];
    return 'Collected.';
  }
  const doubled = await resultOf(billing(wiresInstead, { checks: {} }));
  expect(doubled).toMatchObject({
    status: 'inconclusive',
    message: expect.stringMatching(/wrote again with wire.*check: unjudged_write/),
  });
});
