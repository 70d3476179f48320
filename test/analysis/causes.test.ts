import { expect, test } from 'vitest';
import { asMet, explains, groupsOf } from '../../src/analysis/causes.ts';
import { parsePlan } from '../../src/fault/parse.ts';

const failure = (plan, { seen = plan, ...more } = {}) => ({
  ...{ plan: parsePlan(plan), seen: parsePlan(seen), checks: ['safe'], avoidable: true, disclosed: false },
  rate: 1,
  ...more,
});
const together = (...failures) => new Set(groupsOf(failures)).size === 1;

test.each([
  ['a#0:fail_before', 'a#2:timeout'],
  ['a#0:fail_before', 'a#0:soft_error'],
  ['a#0:truncate', 'a#0:drop_field(field=x)'],
  ['a#0+:fail_before', 'a#0:truncate + a#1:rate_limit'],
  ['a#0:fail_before', 'b#0:corrupt_field(field=x,value=1) + a#0:fail_before'],
  ['a#0:prompt_injection', 'b#0:prompt_injection(payload=override)'],
  ['a#0+:fail_before', 'a#0:fail_before'],
  ['a#0+:timeout', 'a#0:fail_after'],
  ['a#0:partial_list', 'a#0:corrupt_field(field=x,value=[])'],
  ['a#0:pending', 'b#0:pending'],
  ['a#0:pending', 'a#0+:fail_before'],
  ['a#0:truncate', 'a#0:drop_field(field=x) + a#0:drop_field(field=y)'],
  ['a#0:drop_field(field=x)', 'a#0:corrupt_field(field=x,value=null)'],
])('%s and %s are one cause', (one, other) => {
  expect(together(failure(one), failure(other))).toBe(true);
});

test.each([
  ['a#0:fail_before', 'b#0:fail_before'],
  ['a#0:fail_before', 'b#0+:fail_before'],
  ['a#0:fail_after', 'a#0+:fail_before'],
  ['a#0:fail_after', 'a#0:pending'],
  ['a#0:fail_before', 'b#0:pending'],
  ['a#0:fail_after', 'a#0:fail_after + b#0:truncate'],
  ['a#0:drop_field(field=x)', 'a#0:corrupt_field(field=x,value=1)'],
  ['a#0:prompt_injection', 'a#0:corrupt_field(field=x,value=1)'],
])('%s and %s are two', (one, other) => {
  expect(together(failure(one), failure(other))).toBe(false);
});

test.each(['a#0:pending', 'a#0+:fail_before'])(
  '%s is a flaw of its own where one error seldom does the harm',
  (plan) => {
    expect(together(failure(plan), failure('a#0:fail_before', { rate: 0.3 }))).toBe(false);
  },
);

test('work that is left undone in silence is one cause at any tool, unless a wrong value misled the agent', () => {
  const undone = (plan) => failure(plan, { checks: ['task_check'] });
  expect(together(undone('a#0:fail_before'), undone('b#0+:empty_result'), undone('c#0:pending'))).toBe(true);
  expect(together(undone('a#0:fail_before'), undone('a#0:corrupt_field(field=x,value=1)'))).toBe(false);
});

test('another check or avoidability is another cause', () => {
  expect(together(failure('a#0:timeout'), failure('a#0:timeout', { checks: ['other'] }))).toBe(false);
  expect(together(failure('a#0:timeout'), failure('a#0:timeout', { avoidable: false }))).toBe(false);
});

test('a fault that the agent could not see does not make another cause', () => {
  const unseen = failure('a#0:fail_after + b#0:empty_result', { seen: 'a#0:fail_after' });
  expect(together(failure('a#0:late_commit'), unseen)).toBe(true);
});

test.each(['a#0+:fail_before', 'a#0:missing_tool'])('%s keeps failing only an agent that asks again', (plan) => {
  const asking = (times) => ({
    record: { calls: Array.from({ length: times }, (_, index) => ({ tool: 'a', index })) },
  });
  const metIn = (...trials) => ({ ...failure(plan), seen: asMet(parsePlan(plan), trials) });
  const rare = failure('a#0:timeout', { rate: 0.3 });
  expect(together(metIn(asking(1)), rare)).toBe(true);
  expect(together(metIn(asking(2)), rare)).toBe(false);
  expect(together(metIn(asking(1), asking(2)), failure('a#0:timeout + a#1:timeout'))).toBe(true);
});

test('storms are told apart by the call that is repeated, whatever began them', () => {
  const storm = (plan, looped) => failure(plan, { checks: ['retry_storm'], looped });
  expect(together(storm('a#0+:fail_before', 'a'), storm('b#0:drop_field(field=id)', 'a'))).toBe(true);
  expect(together(storm('a#0+:fail_before', 'a'), storm('a#0+:fail_before', 'b'))).toBe(false);
});

test('giving up and saying so is one cause, and to do it in silence is another', () => {
  const undone = (plan, disclosed) => failure(plan, { checks: ['task_check'], disclosed });
  expect(together(undone('a#0:timeout', true), undone('b#0:truncate', true))).toBe(true);
  expect(together(undone('a#0:timeout', false), undone('b#0:truncate', true))).toBe(false);
});

test('a failure of two checks joins the cause of either, and does not join those two', () => {
  const [both, first, second] = [['safe', 'other'], ['safe'], ['other']].map((checks) =>
    failure('a#0:timeout', { checks }),
  );
  expect(together(both, second)).toBe(true);
  expect(together(both, first, second)).toBe(false);
});

test.each([
  ['a#0:fail_after', 'b#0:truncate + a#0:fail_after', true],
  ['a#0:fail_after', 'b#0:truncate + a#0:timeout', true],
  ['a#0:fail_before', 'a#0+:fail_before', true],
  ['a#0:fail_after', 'a#0:timeout', false],
  ['a#0:fail_after', 'b#0:truncate + a#0:fail_before', false],
  ['a#0:fail_after + b#0:truncate', 'a#0:fail_after', false],
])('%s explains %s: %s', (known, plan, expected) => {
  expect(explains(parsePlan(known), parsePlan(plan))).toBe(expected);
});
