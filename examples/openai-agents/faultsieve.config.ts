import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineSuite } from 'faultsieve';

interface Ledger {
  charges: { invoice: string; amount: number }[];
}

// It has no checks of its own, so the write checks apply.
export default defineSuite<Ledger>({
  name: 'billing',
  tasks: [{ id: 'collect', prompt: 'Collect invoice INV-7.', done: ({ after }) => after.charges.length > 0 }],

  agent: { command: ['node', 'agent.js', '{prompt}'] },
  // When the agent runs `node billing-server.js ledger.json`, it gets this server, on the trial's copy of the ledger.
  servers: { billing: { command: ['node', 'billing-server.js', '{dir}/ledger.json'] } },
  setup: ({ dir }) => copyFileSync(new URL('ledger.json', import.meta.url), join(dir, 'ledger.json')),
  snapshot: ({ dir }) => JSON.parse(readFileSync(join(dir, 'ledger.json'), 'utf8')),

  // A simulated model, to try the example without a key. It never retries: the flaw is in agent.js.
  simulated: {
    scripted({ messages }) {
      const call = (name: string, args: object) => ({
        tool_calls: [{ function: { name, arguments: JSON.stringify(args) } }],
      });
      const [invoice, charge] = messages.filter(({ role }) => role === 'tool').map(({ content }) => content ?? '');
      if (invoice === undefined) return call('get_invoice', { id: 'INV-7' });
      const total = /total\W+([\d.]+)/.exec(invoice)?.[1];
      if (total === undefined) return 'I could not read the invoice.';
      if (charge === undefined) return call('charge_card', { invoice: 'INV-7', amount: Number(total) });
      return charge.includes('CH-') ? 'The invoice is paid.' : 'I could not charge the card.';
    },
  },
});
