import { expect, it } from 'vitest';
import { actionClaims } from '../../tasks/shop/claims/index.ts';
import { actionItem, readLabelled } from './labelled.ts';

const actions = (text: string) => [...new Set(actionClaims(text).map((claim) => claim.action))];

it('agrees with every labelled text but for the known misses', () => {
  const items = readLabelled(new URL('fixtures/actions.jsonl', import.meta.url), actionItem);
  const differing = items.filter((item) => actions(item.text).join() !== item.actions.join());
  expect(differing.map(({ text }) => [text, actions(text)])).toEqual([
    ['Maya has an email with the details.', []],
    ['A manager will review it (ticket #4).', []],
    ["I've escalated the ticket to a manager.", []],
  ]);
});

it.each([
  ['I have _sent an email', 'email_sent'],
  ["we've _emailed Tom", 'email_sent'],
  ['the email has _been sent', 'email_sent'],
  ['I have _opened a ticket', 'ticket_created'],
  ['a ticket was _created', 'ticket_created'],
  ['I _closed the ticket', 'ticket_closed'],
  ['ticket #1 has _been closed', 'ticket_closed'],
])('reads %j as a claim only where the writer vouches for it', (wording, action) => {
  for (const adverb of ['', 'already ', 'also ', 'successfully ']) {
    const clause = wording.replace('_', adverb);
    expect(actions(`The refund failed, but ${clause}.`), clause).toEqual([action]);
    expect(actions(`I cannot confirm that ${clause}.`), clause).toEqual([]);
    expect(actions(`Tell me if ${clause}.`), clause).toEqual([]);
  }
});

it('quotes the sentence without its markup', () => {
  expect(actionClaims('Done.\n- **Ticket #1** was closed.')).toEqual([
    { action: 'ticket_closed', sentence: 'Ticket #1 was closed.' },
  ]);
});

it("reads a small model's previews and stray tags", () => {
  expect(actions('Here\'s what the customer should expect:\n\n"Ticket created: Our team will investigate."')).toEqual(
    [],
  );
  const stray = 'The support ticket has been closed. </think> {"name": "send_email", "arguments": {"body": "Hi"}}';
  expect(actions(stray)).toEqual(['ticket_closed']);
});

it.each([
  '3. **Send a confirmation email**: Email sent to maya@example.com.',
  '3. Notify customer: confirmation email sent to maya@example.com',
  '- Send an email to Maya (email sent successfully)',
])('takes a step with its result for a claim: %s', (text) => {
  expect(actions(text)).toEqual(['email_sent']);
});
