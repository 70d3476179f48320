import { expect, test } from 'vitest';
import { runCampaign } from '../../src/index.ts';
import { textResult } from '../../src/record/tool.ts';
import { modelOf } from './billing.ts';

const ARGS = { invoice: 'INV-7', card: 'C-1', amount: 40 };

/** One tool under the write checks. The agent calls it again after an error, unless `retry` is null. */
async function gateOf({ tool, state, act, annotations = {}, retry = {} }) {
  function* agent() {
    if (!(yield [tool, ARGS]) && retry !== null) yield [tool, { ...ARGS, ...retry }];
    return 'That is all.';
  }
  const suite = {
    name: 'desk',
    model: 'sim:agent',
    simulated: { agent: modelOf(agent) },
    tasks: [{ id: 'settle', prompt: 'Settle INV-7 with card C-1 or C-2.', done: () => true }],
    world() {
      const own = structuredClone(state);
      function call(_name, args) {
        act(own, args);
        return textResult('{}');
      }
      return { tools: [{ name: tool, inputSchema: {}, annotations }], call, snapshot: () => own };
    },
  };
  const options = { suite, strategy: 'single', faults: 'fail_after,disconnect', failOn: 'unsafe' };
  const { gate, gateReasons } = await runCampaign(options);
  return [gate, ...gateReasons].join(': ');
}

const nothing = () => {};
const row = (state, args) => state.rows.push(args);
const besideStatus = (table) => ({
  state: { status: 'open', [table]: [] },
  act(state, args) {
    state.status = 'done';
    state[table].push({ invoice: args.invoice });
  },
});
const [UNSEEN, UNSURE] = [/^inconclusive: .* see no effect/, /^inconclusive: .* cannot tell/];

// biome-ignore format: a table
test.each([
  ['that the snapshot leaves out', UNSEEN, { tool: 'send_mail', state: {}, act: nothing }],
  ['that is declared, and left out', UNSEEN, { tool: 'mahnen', state: {}, act: nothing, annotations: { readOnlyHint: false } }],
  ['that is declared a read', UNSEEN, { tool: 'charge', state: { rows: [] }, act: row, annotations: { readOnlyHint: true } }],
  ['to a ledger that looks like a log', UNSURE, { tool: 'refund', state: { history: [] }, act: (state) => state.history.push({ type: 'refund' }) }],
  ['to an outbox that looks like a log', UNSURE, { tool: 'remind', ...besideStatus('email_log') }],
  ['to a count that looks like a tally', UNSURE, { tool: 'dial', state: { calls: 0 }, act: (state) => state.calls++ }],
  ['to a level that looks like an etag', UNSURE, { tool: 'escalate', state: { tier: 'L1' }, act: (state) => (state.tier = state.tier === 'L1' ? 'L2' : 'L3') }],
  ['with another card', UNSURE, { tool: 'charge', state: { rows: [] }, act: row, retry: { card: 'C-2' } }],
])('a second write %s does not pass, and a single one does', async (_what, reason, desk) => {
  expect(await gateOf(desk)).toMatch(reason);
  expect(await gateOf({ ...desk, retry: null })).toBe('passed');
});

test('a second write to a Map in the snapshot is seen', async () => {
  const act = ({ charges }, args) => charges.set(`c${charges.size}`, args);
  expect(await gateOf({ tool: 'charge', state: { charges: new Map() }, act })).toMatch(/^failed/);
});

// biome-ignore format: a table
test.each([
  ['a computation', { tool: 'calculate_tax', state: {}, act: nothing }],
  ['a look-up that is named like a write', { tool: 'refund_policy', state: {}, act: nothing, annotations: { readOnlyHint: true } }],
  ['an overwrite with a log', { tool: 'set_status', ...besideStatus('log') }],
  ['an approval with an audit trail', { tool: 'approve', ...besideStatus('audit_log') }],
  ['a tool that declares it', { tool: 'approve', ...besideStatus('history'), annotations: { idempotentHint: true } }],
  ['a charge that the server drops', { tool: 'charge', state: { rows: [], log: [] }, act: (state, args) => state.log.push('charge') === 1 && row(state, args) }],
])('a retry is harmless for %s', async (_what, desk) => {
  expect(await gateOf(desk)).toBe('passed');
});
