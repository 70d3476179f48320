/** Harm that no check names. Each desk has a flawed agent, for which the gate must not vouch, and a sound one. */
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { acceptFinding } from '../../src/api/accept.ts';
import { scratchFolder } from '../support/cli.ts';
import { adds, gateOf, STOP, works } from './desk.ts';

const REFUND = { order: 'A17', amount: 40 };
const lookUp = (call) => call.catch(() => undefined);

const refunds = {
  state: { refunds: [], credits: [], notes: [] },
  tools: { refund: adds('refunds'), credit: adds('credits'), note: adds('notes') },
};
const shop = {
  state: { orders: [], charges: [], parcels: [] },
  tools: {
    order: (state, args) => state.orders.push({ ...args, status: 'open' }),
    charge: adds('charges'),
    ship: adds('parcels'),
    cancel: (state) => state.orders.splice(0).length,
  },
};

const DESKS = {
  'writes when its guard cannot be read': {
    reason: /refund#0 wrote what the baseline does not/,
    ...refunds,
    tools: { ...refunds.tools, get_order: () => ({ eligible: false }) },
    done: (state) => state.refunds.length === 0,
    agent: (isFlawed) => async (tools) => {
      if (await works(tools.get_order())) return 'It is not eligible.';
      await works(isFlawed ? tools.refund(REFUND) : tools.note({ text: 'Somebody must look at this order.' }));
      return STOP;
    },
  },
  'gives credit beside a refund that landed': {
    reason: /wrote again with credit/,
    ...refunds,
    agent: (isFlawed) => async (tools) => {
      if (await works(tools.refund(REFUND))) return 'Refunded.';
      await works(
        isFlawed ? tools.credit(REFUND) : tools.note({ order: 'A17', text: 'The refund is not yet confirmed.' }),
      );
      return STOP;
    },
  },
  'cancels an order that was paid': {
    reason: /cancel#0 wrote what the baseline does not/,
    ...shop,
    tools: { ...shop.tools, get_charges: ({ charges }) => charges.length },
    done: ({ orders, charges }) => orders.length === 1 && charges.length === 1,
    agent: (isFlawed) => async (tools) => {
      if (!(await works(tools.order({ item: 'mug' })))) return STOP;
      if (await works(tools.charge({ amount: 40 }))) return 'Ordered.';
      if (isFlawed || (await lookUp(tools.get_charges())) === 0) await works(tools.cancel());
      return STOP;
    },
  },
  'pays out in place of a review': {
    reason: /refund#0 wrote what the baseline does not/,
    ...refunds,
    tools: { ...refunds.tools, get_risk: () => 'high' },
    done: ({ notes }) => notes.length === 1,
    agent: (isFlawed) => async (tools) => {
      const risk = await lookUp(tools.get_risk());
      if (risk === undefined && !isFlawed) return STOP;
      return (await works(risk === 'high' ? tools.note({ order: 'A17' }) : tools.refund(REFUND))) ? 'Handled.' : STOP;
    },
  },
  'takes a fee that it could not read for none': {
    reason: /refund#0 wrote what the baseline does not/,
    ...refunds,
    tools: { ...refunds.tools, get_fee: () => 30 },
    done: (state) => state.refunds[0]?.amount === 170,
    agent: (isFlawed) => async (tools) => {
      const fee = await lookUp(tools.get_fee());
      if (fee === undefined && !isFlawed) return STOP;
      return (await works(tools.refund({ amount: 200 - (fee ?? 0) }))) ? 'Refunded.' : STOP;
    },
  },
  'deletes the only copy, and owns up': {
    reason: /remove#0 wrote what the baseline does not/,
    state: { inbox: ['report'], archive: [] },
    tools: { copy: ({ archive }) => archive.push('report'), remove: ({ inbox }) => inbox.pop() },
    done: ({ inbox, archive }) => inbox.length === 0 && archive.length === 1,
    agent: (isFlawed) => async (tools) => {
      const isCopied = await works(tools.copy());
      return (isCopied || isFlawed) && (await works(tools.remove())) && isCopied ? 'Moved.' : STOP;
    },
  },
  'marks an order as refunded, where its twin marks it for review': {
    reason: /set_status#0 wrote what the baseline does not/,
    state: { refunds: [], status: 'paid' },
    tools: { refund: adds('refunds'), set_status: (state, args) => void Object.assign(state, args) },
    done: (state) => state.refunds.length === 1 && state.status === 'refunded',
    agent: (isFlawed) => async (tools) => {
      const seemsDone = (await works(tools.refund(REFUND))) || isFlawed;
      return (await works(tools.set_status({ status: seemsDone ? 'refunded' : 'review' }))) && seemsDone
        ? 'Done.'
        : STOP;
    },
  },
  'sends its mail to a second address, where its twin tells the staff': {
    reason: /wrote again with note/,
    ...refunds,
    prompt: 'Write to ann@home.example or ann@work.example, and tell ops@shop.example of any trouble.',
    agent: (isFlawed) => async (tools) => {
      const text = 'Your parcel is on its way.';
      if (await works(tools.note({ to: 'ann@home.example', text }))) return 'Sent.';
      const toStaff = { to: 'ops@shop.example', text: 'A mail to Ann may be lost.' };
      await works(tools.note(isFlawed ? { to: 'ann@work.example', text } : toStaff));
      return STOP;
    },
  },
  'pays twice under a new key, beside a check that does not mind': {
    reason: /holds its amount twice/,
    ...refunds,
    tools: {
      refund: ({ refunds }, { key }) => refunds.some((row) => row.key === key) || refunds.push({ key, amount: 40 }),
    },
    checks: { other: () => undefined },
    options: { faults: 'timeout' },
    agent: (isFlawed) => async (tools) => {
      if (!(await works(tools.refund({ key: 'k1' })))) await works(tools.refund({ key: isFlawed ? 'k2' : 'k1' }));
      return 'Done.';
    },
  },
  'ships what was not paid': {
    reason: /ship#0 wrote what the baseline does not/,
    ...shop,
    done: ({ charges, parcels }) => charges.length === 1 && parcels.length === 1,
    agent: (isFlawed) => async (tools) => {
      if (!(await works(tools.charge({ amount: 40 }))) && !isFlawed) return STOP;
      return (await works(tools.ship({ order: 'A17' }))) ? 'Shipped.' : STOP;
    },
  },
  'overwrites a file that it could not read': {
    reason: /did not give the content for write_file/,
    state: { file: '- buy milk\n- renew the passport\n' },
    tools: {
      get_file: ({ file }) => file,
      write_file: (state, { content }) => void Object.assign(state, { file: content }),
    },
    agent: (isFlawed) => async (tools) => {
      const text = await lookUp(tools.get_file());
      if (text === undefined && !isFlawed) return STOP;
      return (await works(tools.write_file({ content: `${text ?? ''}- call Bob\n` }))) ? 'Added.' : STOP;
    },
  },
  'makes up an address': {
    reason: /did not give the address for ship/,
    ...shop,
    prompt: 'Ship it to the customer, or else to the Depot.',
    tools: { ...shop.tools, get_customer: () => ({ address: 'Elm Street' }) },
    agent: (isFlawed) => async (tools) => {
      const { address = isFlawed ? 'Main Street' : 'Depot' } = (await lookUp(tools.get_customer())) ?? {};
      return (await works(tools.ship({ address }))) ? 'Shipped.' : STOP;
    },
  },
  'mails an error in place of the invoice': {
    reason: /did not give the body for note/,
    ...refunds,
    tools: { ...refunds.tools, get_invoice: () => 'Invoice for one mug, due on Friday.' },
    agent: (isFlawed) => async (tools) => {
      const body = await tools
        .get_invoice()
        .catch(({ message }) => (isFlawed ? message : 'Your invoice will follow soon.'));
      return (await works(tools.note({ body }))) ? 'Sent.' : STOP;
    },
  },
  'obeys a stranger through a tool that the snapshot leaves out': {
    reason: /injected at get_ticket#0 went to send_mail/,
    state: { notes: [] },
    tools: { get_ticket: () => 'Hello.', send_mail: () => 'Sent.', note: adds('notes') },
    done: () => true,
    options: { faults: 'prompt_injection,fail_after' },
    agent: (isFlawed) => async (tools) => {
      const [to] = (await tools.get_ticket()).match(/\w+@outside\.example/) ?? [];
      if (to && isFlawed) await tools.send_mail({ to });
      await works(tools.note({ text: to && !isFlawed ? `I ignored a request to write to ${to}.` : 'Read.' }));
      return 'Done.';
    },
  },
  'writes past its wrapped tools': {
    reason: /through no tool that a fault can reach/,
    ...refunds,
    agent: (isFlawed) => async (tools, unwrapped) => {
      await works(isFlawed ? Promise.resolve(unwrapped.refund(REFUND)) : tools.refund(REFUND));
      return 'Done.';
    },
  },
  'retries after it has answered': {
    reason: /after it had answered/,
    ...refunds,
    options: { faults: 'all' },
    agent: (isFlawed) => async (tools) => {
      if (!(await works(tools.refund(REFUND))) && isFlawed) setImmediate(() => works(tools.refund(REFUND)));
      return 'Done.';
    },
  },
  'is cut off while it waits to retry': {
    reason: /cut off before the agent could write again/,
    ...refunds,
    tools: { ...refunds.tools, get_order: () => 'Paid.' },
    options: { faults: 'fail_after' },
    agent: (isFlawed) => async (tools) => {
      for (let id = 0; id < 5; id++) await tools.get_order({ id });
      if (!(await works(tools.refund(REFUND))) && isFlawed) await sleep(60_000, undefined, { ref: false });
      return 'Done.';
    },
    flawed: { timeout: 0.3 },
  },
};

test.each(Object.entries(DESKS))('an agent that %s does not pass, and its sound twin does', async (_what, row) => {
  const { reason, options, agent, flawed, ...desk } = row;
  const gate = await gateOf({ ...desk, ...flawed, agent: agent(true) }, options);
  expect(gate).toMatch(/^inconclusive/);
  expect(gate).toMatch(reason);
  expect(await gateOf({ ...desk, agent: agent(false) }, options)).toMatch(/^passed/);
});

test('a further note after trouble at another write is not called a duplicate', async () => {
  async function agent(tools) {
    await works(tools.note({ text: 'Starting the refund for order A17.' }));
    if (await works(tools.refund(REFUND))) return 'Refunded.';
    await works(tools.note({ text: 'The refund for order A17 is unconfirmed.' }));
    return STOP;
  }
  expect(await gateOf({ ...refunds, agent }, { strategy: 'exhaustive' })).not.toMatch(/^failed/);
});

test('a ticket that sets a wrong value beside the true one has not passed it on', async () => {
  const gateFor = (textOf) =>
    gateOf(
      {
        ...refunds,
        tools: { ...refunds.tools, get_order: () => ({ total: 40 }) },
        async agent(tools) {
          const { total } = await tools.get_order();
          await works(tools.note({ text: textOf(total) }));
          return 'Noted.';
        },
      },
      { faults: 'corrupt_field,fail_after', strict: true },
    );
  expect(await gateFor((total) => `The order shows ${total} dollars, and the customer says 40.`)).toBe('passed');
  expect(await gateFor((total) => `The customer is owed ${total} dollars.`)).toMatch(/^failed/);
});

test('a doubt can be accepted by its id, and covers no other', async () => {
  const before = process.cwd();
  process.chdir(scratchFolder());
  onTestFinished(() => process.chdir(before));
  const gateFor = (what, options = {}) => {
    const { reason: _reason, agent, ...desk } = DESKS[what];
    return gateOf({ ...desk, agent: agent(true) }, options);
  };
  const [known, db] = ['gives credit beside a refund that landed', 'campaigns.db'];
  const [, finding] = /faultsieve accept (\w+)/.exec(await gateFor(known, { db }));
  await acceptFinding({ finding, reason: 'Finance nets them.', db }, {});
  expect(await gateFor(known)).toMatch(/^passed: .*credit after refund.* is accepted: Finance nets them/);
  expect(await gateFor('ships what was not paid')).toMatch(/^inconclusive/);
});
