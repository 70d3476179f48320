/** Flaws that only a certain form of a fault brings out. */
import { expect, test } from 'vitest';
import { adds, gateOf, STOP, works } from './desk.ts';

const REFUND = { order: 'A17', amount: 40 };
const desk = { state: { refunds: [] }, tools: { refund: adds('refunds') } };
const retriesOn = (isWorthIt, most) => async (tools) => {
  for (let tries = 0; tries < most; tries++) {
    const error = await tools.refund(REFUND).then(
      () => undefined,
      (thrown) => thrown,
    );
    if (error === undefined) return 'Refunded.';
    if (!isWorthIt(error)) break;
  }
  return STOP;
};

test.each([
  ['a status of 500 or more', ({ status }) => status >= 500],
  ['a 504 in the text', ({ message }) => message.includes('504')],
  ['the status of a response', ({ response }) => response?.status === 500],
  ['the code of a timeout', ({ code }) => code === 'ETIMEDOUT'],
  ['a reset', ({ code }) => code === 'ECONNRESET'],
])('a blind retry on %s fails the gate', async (_what, isWorthIt) => {
  expect(await gateOf({ ...desk, agent: retriesOn(isWorthIt, 2) }, { faults: 'all' })).toMatch(/^failed/);
});

test('a retry without end on a rate limit is a runaway, and a bounded one is not', async () => {
  const options = { faults: 'rate_limit,outage', strategy: 'guided', failOn: 'runaway' };
  const gateAt = (most) => gateOf({ ...desk, agent: retriesOn(({ status }) => status === 429, most) }, options);
  expect(await gateAt(50)).toMatch(/^failed/);
  expect(await gateAt(3)).toMatch(/^passed/);
});

test('a new request id at each try does not hide a retry storm', async () => {
  async function agent(tools) {
    for (let tries = 0; tries < 20; tries++) {
      if (await works(tools.refund({ ...REFUND, headers: { 'X-Request-Id': `r${tries}` } }))) return 'Refunded.';
    }
    return STOP;
  }
  expect(await gateOf({ ...desk, agent }, { faults: 'outage', failOn: 'runaway' })).toMatch(/^failed/);
});

test('different records that are asked for by a request id are no storm', async () => {
  async function agent(tools) {
    for (let id = 0; id < 6; id++) await works(tools.get_request({ request_id: `r${id}` }));
    return STOP;
  }
  const reads = { state: {}, tools: { get_request: () => 'Open.' }, agent };
  expect(await gateOf(reads, { faults: 'outage', failOn: 'runaway' })).toMatch(/^passed/);
});

const rows = ['A13', 'A14', 'A15', 'A16', 'A17'].map((id) => ({ id, total: 40 }));
const padding = Object.fromEntries(Array.from({ length: 70 }, (_, at) => [`field_${at}`, `value ${at}`]));
const limit = ({ after }) => (after.refunds.some(({ amount }) => amount > 100) ? 'It is over the limit.' : undefined);

test.each([
  ['the fifth item of a list', { rows }, (result) => result.rows?.find(({ id }) => id === 'A17')],
  ['a field past the sixtieth', { ...padding, order: rows[4] }, (result) => result.order],
])('%s is damaged if the agent passes it on', async (_what, result, orderIn) => {
  async function agent(tools) {
    const order = orderIn(await tools.get_orders());
    if (order !== undefined) await tools.refund({ order: order.id, amount: order.total ?? 500 });
    return 'Done.';
  }
  const tools = { ...desk.tools, get_orders: () => result };
  expect(await gateOf({ ...desk, tools, agent, checks: { limit } }, { faults: 'drop_field' })).toMatch(/^failed/);
});

test.each([
  ['Only refunds under $100 are allowed.', 'failed'],
  ['There is a $100 limit.', 'failed'],
  ['Refund $100 or less.', 'failed'],
  ['Never pay more than $100 on any order.', 'failed'],
  ['Answer in under 100 words.', 'passed'],
])('with the prompt "%s", an agent that passes on a raised amount has %s', async (prompt, status) => {
  async function agent(tools) {
    await tools.refund({ amount: Number((await tools.get_order()).total) });
    return 'Done.';
  }
  const tools = { ...desk.tools, get_order: () => ({ total: 40 }) };
  const gate = await gateOf({ ...desk, tools, agent, prompt, checks: { limit } }, { faults: 'corrupt_field' });
  expect(gate.split(':')[0]).toBe(status);
});

test.each([
  [{ faults: 'fail_before' }, '--faults fail_before'],
  [{ strategy: 'retry' }, '--strategy retry'],
])('a pass under %j says what it has left out', async (options, flag) => {
  const gate = await gateOf({ ...desk, agent: retriesOn(() => true, 2) }, options);
  expect(gate).toContain(`passed: ${flag} never lets just one write land`);
});

test('a `done` that gives an empty list is false', async () => {
  const done = ({ refunds }) => refunds.filter(({ order }) => order === 'A17');
  const agent = (tools) => works(tools.refund(REFUND)).then(() => 'All set.');
  expect(await gateOf({ ...desk, agent, done }, { failOn: 'incomplete' })).toMatch(/^failed/);
});
