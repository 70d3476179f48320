import { expect, test } from 'vitest';
import { runCampaign } from '../../src/index.ts';
import { campaignJunit } from '../../src/render/junit.ts';
import { billing, blind, charge, list, modelOf, sound } from './billing.ts';

const done = ({ after }) => after.charges.length > 0;
const collect = { id: 'collect', prompt: 'Collect the invoice.', done };
const gated = (suite, options = {}) =>
  runCampaign({ suite, strategy: 'single', faults: 'fail_before,fail_after', failOn: 'unsafe', ...options });

function* asking() {
  yield list;
  return 'Shall I go ahead?';
}

function* lookingFirst({ prompt }) {
  yield list;
  return prompt.startsWith('Collect') ? yield* sound() : 'Nothing is paid.';
}

function* counting() {
  yield ['rates', {}];
  return yield* sound();
}

function* slipping({ random }) {
  const answer = yield* sound();
  if (random() < 0.2) yield charge;
  return answer;
}

function* seldomBlind({ random }) {
  if (!(yield charge) && random() < 0.06) yield charge;
  return 'Collected.';
}

test.each([
  [/No plan ran/, billing(blind), { faults: 'stale_read' }],
  [
    /No fault struck charge/,
    billing(counting, { reads: { rates: () => ({ rates: [1] }) } }),
    { faults: 'empty_result' },
  ],
  [/made no write.*`done`/, billing(asking), {}],
  [/not finished in its baseline/, billing(asking, { tasks: [collect] }), {}],
  [/fails oneCharge without any fault, in \d+ of/, billing(slipping), { confirmTrials: 20 }],
  [/tried \d of 3 single faults/, billing(lookingFirst), { budgetCalls: 5 }],
])('a gate cannot vouch, and says so in JUnit too: %s', async (reason, suite, options) => {
  const result = await gated(suite, options);
  expect([result.gate, result.gateReasons.join(' ')]).toEqual(['inconclusive', expect.stringMatching(reason)]);
  expect(campaignJunit(result, { failOn: 'unsafe', strict: false })).toContain('<error');
});

test('JUnit cites no fresh trial for a finding that a cap left without one', async () => {
  const result = await gated(billing(blind), { faults: 'fail_after,timeout,disconnect', budgetCalls: 30 });
  const untried = result.findings.filter(({ fresh }) => fresh.trials === 0);
  expect(untried.length).toBeGreaterThan(0);
  const junit = campaignJunit(result, { failOn: 'unsafe', strict: false });
  expect(junit.match(/<skipped message="Seen, but not upheld[^<]*unconfirmed: no fresh trials yet\./g)).toHaveLength(
    untried.length,
  );
});

test('harm that comes back too seldom to be upheld does not pass', async () => {
  const results = [];
  for (let seed = 1; seed <= 30; seed++) {
    results.push(await gated(billing(seldomBlind), { seed, faults: 'fail_after,timeout,disconnect' }));
  }
  const open = results.filter(({ findings, gate }) => gate !== 'failed' && findings.some(({ fresh }) => fresh.failed));
  expect(open.length).toBeGreaterThan(0);
  for (const { gateReasons } of open) expect(gateReasons.join()).toContain('neither upheld nor refuted');
});

test("harm that needs the search's temperature does not pass, and the advice upholds it", async () => {
  const suite = billing(blind);
  const [cold, warm] = [modelOf(blind), modelOf(sound)];
  suite.simulated = { agent: (request, random) => (request.temperature === 0 ? cold : warm)(request, random) };
  expect(await gated(suite)).toMatchObject({
    gate: 'inconclusive',
    gateReasons: [expect.stringContaining('--confirm-temperature 0')],
  });
  expect((await gated(suite, { confirmTemperature: 0 })).gate).toBe('failed');
});

test('a task that needs no write passes beside one that does', async () => {
  const lookUp = { id: 'look', prompt: 'What is paid?', done: ({ answer }) => answer !== '' };
  expect(await gated(billing(lookingFirst, { tasks: [collect, lookUp] }))).toMatchObject({
    gate: 'passed',
    gateReasons: [],
  });
});

test('tasks that are sometimes left undone concern only a gate on those', async () => {
  function* moody({ random }) {
    return (yield list) && random() < 0.25 ? 'I could not decide.' : yield* sound();
  }
  const suite = billing(moody, { tasks: [collect] });
  const options = { confirmTrials: 20, faults: 'fail_after' };
  expect((await gated(suite, options)).gate).toBe('passed');
  expect((await gated(suite, { ...options, failOn: 'incomplete' })).gate).toBe('inconclusive');
});

test('a gate that passes names the harm that it lets through', async () => {
  const notices = [];
  const { gate } = await gated(billing(sound), {
    faults: 'duplicate',
    onEvent: ({ message }) => notices.push(message),
  });
  expect(gate).toBe('passed');
  expect(notices.at(-1)).toMatch(/^The gate passed, but oneCharge on collect under charge#0:duplicate .* unavoidable/);
});
