import { expect, test } from 'vitest';
import { summarize } from '../../src/analysis/summarize.ts';
import { rejudge } from '../../src/campaign/rejudge.ts';
import { campaignOn } from '../support/campaign.ts';
import { cli, scratchFolder } from '../support/cli.ts';
import { billing, blind, charge, oneCharge } from './billing.ts';

const lax = billing(blind, { checks: { other: () => undefined }, writeChecks: false });
const stern = { ...lax, checks: { oneCharge } };
const begin = (suite = lax) => campaignOn(suite, 'sim:agent', { faults: 'fail_before,fail_after', failOn: 'unsafe' });

test('a resume follows up what a new check shows, and pays for no search', async () => {
  const { summary, campaign, resume } = await begin();
  expect(summary.gate).toBe('passed');
  await rejudge(campaign, stern, {});
  expect(summarize(campaign).doubts).toMatchObject([{ kind: 'unexamined', outcome: 'unsafe' }]);
  const after = (await resume({ suite: stern })).summary;
  expect(after).toMatchObject({ gate: 'failed', doubts: [], usage: { searchCalls: summary.usage.searchCalls } });
});

test('a resume judges again by itself only when told to, and only if the rest of the suite is the same', async () => {
  const { resume } = await begin();
  await expect(resume({ suite: stern })).rejects.toThrow('add --rejudge');
  await expect(resume({ suite: { ...stern, system: 'Be bold.' }, rejudge: true })).rejects.toThrow('has changed');
  await expect(resume({ suite: { ...stern, writeChecks: true }, rejudge: true })).rejects.toThrow('recorded no writes');
  expect((await resume({ suite: stern, rejudge: true })).summary.gate).toBe('failed');
});

test('a new check that the baseline fails blames no fault, and is not green', async () => {
  const { campaign } = await begin();
  await rejudge(campaign, { ...lax, checks: { never: () => 'No.' } }, {});
  expect(campaign.row.surveys[0].failing).toEqual(['never']);
  expect(summarize(campaign).doubts).toMatchObject([{ kind: 'without_faults' }]);
});

test('a lower retry limit is followed up too', async () => {
  function* thrice() {
    for (let tries = 0; tries < 3; tries++) if (yield charge) return 'Collected.';
    return 'I could not collect.';
  }
  const { campaign, resume } = await campaignOn(billing(thrice), 'sim:agent', {
    ...{ strategy: 'single', faults: 'outage', failOn: 'runaway' },
  });
  expect(summarize(campaign, 3).doubts[0].message).toContain('resume test --retry-limit 3');
  expect((await resume({ retryLimit: 3 })).summary).toMatchObject({ gate: 'failed', doubts: [] });
});

test('report exits by the gate only when it judges anew', async () => {
  const text = `export default {
    name: 'desk', model: 'sim:agent', tasks: [{ id: 'pay', prompt: 'Pay.' }],
    checks: { pays: ({ calls }) => (process.env.STERN && !calls[0].ran ? 'Unpaid.' : undefined) },
    world: () => ({ tools: [{ name: 'pay', inputSchema: {} }], call: () => ({ content: [] }) }),
    simulated: { agent: ({ messages }) => messages.at(-1).role === 'tool' ? 'Paid.' : { tool_calls: [{ function: { name: 'pay', arguments: '{}' } }] } },
  };`;
  const cwd = scratchFolder({ 'faultsieve.config.mjs': text });
  expect((await cli(['run', '--faults', 'fail_before', '--fail-on', 'unsafe'], { cwd })).code).toBe(0);
  const { code, stdout } = await cli(['report', '--rejudge'], { cwd, env: { STERN: '1' } });
  expect([code, stdout]).toEqual([3, expect.stringContaining('yet to be examined')]);
  expect((await cli(['report'], { cwd })).code).toBe(0);
});
