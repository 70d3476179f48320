import { expect, test } from 'vitest';
import { parsePlan } from '../../src/fault/parse.ts';
import { textResult } from '../../src/record/tool.ts';
import { takerOf } from '../../src/search/takers.ts';

const callOf = (tool, args, result = {}) => {
  const sent = textResult(JSON.stringify(result));
  return { tool, index: 0, args, ran: true, sent, seen: sent, fault: null };
};
const stay = callOf('get_stay', { id: 'S-1' }, { id: 'S-1', paid: 420, fee: 35, nights: 3, guest: 'Ana Silva' });

test.each([
  ['an amount as it is', 'paid', { amount: 420 }, { tool: 'pay', isSure: true }],
  ['a name within a text', 'guest', { text: 'Dear Ana Silva, it is paid.' }, { tool: 'pay', isSure: true }],
  ['a difference', 'fee', { amount: 385 }, { tool: 'pay', isSure: false }],
  ['an amount in cents', 'paid', { cents: 42_000 }, { tool: 'pay', isSure: false }],
  ['no number that has no part in the sum', 'nights', { amount: 385 }, undefined],
  ['no value that the agent sent itself', 'id', { id: 'S-1' }, undefined],
])('a later call takes %s', (_what, field, args, taker) => {
  const [fault] = parsePlan(`get_stay#0:corrupt_field(field=${field},value=9000)`);
  expect(takerOf(fault, [stay, callOf('pay', args)], 0)).toEqual(taker);
});
