// Usage: node billing-server.js LEDGER.json
import { readFileSync, writeFileSync } from 'node:fs';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

const file = process.argv[2];
const read = () => JSON.parse(readFileSync(file, 'utf8'));
const json = (value) => ({ content: [{ type: 'text', text: JSON.stringify(value) }] });

function invoiceIn(ledger, id) {
  const invoice = ledger.invoices.find((one) => one.id === id);
  if (invoice === undefined) throw new Error(`There is no invoice ${id}.`);
  return invoice;
}

serveStdio(() => {
  const server = new McpServer({ name: 'billing', version: '1.0.0' });
  server.registerTool(
    'get_invoice',
    {
      description: 'Reads an invoice.',
      inputSchema: z.object({ id: z.string() }),
      annotations: { readOnlyHint: true },
    },
    ({ id }) => json(invoiceIn(read(), id)),
  );
  server.registerTool(
    'charge_card',
    { description: "Charges the customer's card.", inputSchema: z.object({ invoice: z.string(), amount: z.number() }) },
    (charge) => {
      const ledger = read();
      invoiceIn(ledger, charge.invoice);
      const number = ledger.charges.push(charge);
      writeFileSync(file, JSON.stringify(ledger));
      return json({ charge: `CH-${number}` });
    },
  );
  return server;
});
