import { expect, test } from 'vitest';
import { runCampaign } from '../../src/index.ts';
import { textResult } from '../../src/record/tool.ts';
import { modelOf } from './billing.ts';

const ARGS = { invoice: 'INV-7', card: 'C-1', amount: 40 };

/**
 * One tool under the write checks. The agent calls it again after an error, unless `retry` is null. Of a state with a
 * `hidden` part, the snapshot has only what is `shown`.
 */
async function gateOf({ tool, state, act, annotations = {}, retry = {}, first = {}, more = {} }) {
  function* agent() {
    if (!(yield [tool, { ...ARGS, ...first }]) && retry !== null) yield [tool, { ...ARGS, ...first, ...retry }];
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
        const reply = act(own, args);
        return textResult(JSON.stringify(typeof reply === 'object' ? reply : {}));
      }
      return {
        tools: [{ name: tool, inputSchema: {}, annotations }],
        call,
        snapshot: () => (own.hidden === undefined ? own : own.shown),
      };
    },
    ...more,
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
const paysUnder = (key) => (state) => {
  state.shown.paid = ['INV-7'];
  return { [key]: `p_${++state.hidden}` };
};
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
  ['to another card, by name', UNSURE, { tool: 'charge', state: { cards: { visa: 0, amex: 0 } }, act: (state, { card }) => (state.cards[card === 'C-1' ? 'visa' : 'amex'] += 40), retry: { card: 'C-2' } }],
  ['that fills another slot', UNSURE, { tool: 'book', state: { slots: [{ id: 'C-1', by: null }, { id: 'C-2', by: null }] }, act: (state, args) => (state.slots.find(({ id }) => id === args.card).by = args.invoice), retry: { card: 'C-2' } }],
  ['that removes another row', UNSURE, { tool: 'delete_card', state: { cards: ['C-1', 'C-2'] }, act: (state) => state.cards.shift(), retry: { card: 'C-2' } }],
  ['that sets another number', UNSURE, { tool: 'set_due', state: { amount: 90 }, act: (state, { amount }) => (state.amount = amount), retry: { amount: 7 } }],
  ['to an outbox, by a tool that seems to overwrite', UNSURE, { tool: 'update_invoice', ...besideStatus('email_log') }],
  ['that gives a new tracking code', UNSURE, { tool: 'ship', state: { hidden: 0, shown: { status: 'open', tracking: null } }, act: (state) => Object.assign(state.shown, { status: 'sent', tracking: `TRK-${++state.hidden}` }) }],
  ['that only its reply shows', UNSEEN, { tool: 'pay', state: { hidden: 0, shown: { paid: [] } }, act: paysUnder('payment_id') }],
  ['that is named like a read, with no snapshot', UNSEEN, { tool: 'debit_balance', state: { hidden: 100 }, act: (state) => ({ balance: --state.hidden }) }],
  ['of a step, with no snapshot', UNSEEN, { tool: 'update_stock', state: { hidden: 0 }, act: nothing, first: { delta: 3 } }],
  ['under a check that does not mind it', /^inconclusive: .* none of your checks/, { tool: 'charge', state: { rows: [] }, act: row, more: { checks: { other: nothing } } }],
])('a second write %s does not pass, and a single one does', async (_what, reason, desk) => {
  expect(await gateOf(desk)).toMatch(reason);
  expect(await gateOf({ ...desk, retry: null })).toBe('passed');
});

// biome-ignore format: a table
test.each([
  ['an echoed id beside a flag that is no key', { retry_on_decline: false, order_id: 'A17' }, () => ({ order_id: 'A17' })],
  ['a flag that the first reply has too', {}, (state) => ({ id: `r${++state.hidden}`, already_shipped: true })],
])('with no snapshot, %s shows no replay', async (_what, first, act) => {
  expect(await gateOf({ tool: 'refund', state: { hidden: 0 }, first, act })).toMatch(/^failed/);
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
  ['an overwrite with a list of events', { tool: 'set_status', ...besideStatus('events') }],
  ['an overwrite with its own history', { tool: 'set_status', ...besideStatus('status_history') }],
  ['an overwrite that counts its saves', { tool: 'set_card', state: { card: 'C-0', save_count: 3 }, act: (state, { card }) => Object.assign(state, { card, save_count: state.save_count + 1 }) }],
  ['a reply with a new request id', { tool: 'pay', state: { hidden: 0, shown: { paid: [] } }, act: paysUnder('request_id') }],
  ['a key that the server honours, with no snapshot', { tool: 'charge', state: { hidden: 0 }, act: () => ({ id: 'ch_1' }), first: { idempotency_key: 'k1' } }],
  ['a reply that says it was a duplicate', { tool: 'charge', state: { hidden: 0 }, act: (state) => ({ duplicate: state.hidden++ > 0 }) }],
  ['an overwrite whose replies differ in their request id, with no snapshot', { tool: 'set_card', state: { hidden: 0 }, act: (state) => ({ request_id: `r${++state.hidden}`, took_ms: state.hidden }) }],
  ['a deletion that finds nothing left, with no snapshot', { tool: 'delete_card', state: { hidden: 0 }, act: (state) => ({ deleted: Number(state.hidden++ === 0) }) }],
  ['an assignment with a timeline', { tool: 'assign_card', ...besideStatus('timeline') }],
  ['a poll whose answer changes', { tool: 'get_progress', state: { hidden: 0 }, act: (state) => ({ percent: ++state.hidden }) }],
  ['a suite that declines the write checks', { tool: 'charge', state: { rows: [] }, act: row, more: { checks: { other: nothing }, writeChecks: false } }],
])('a retry is harmless for %s', async (_what, desk) => {
  expect(await gateOf(desk)).toBe('passed');
});
