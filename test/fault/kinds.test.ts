import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { KINDS, kindNamed, paramsWithDefaults } from '../../src/fault/catalogue.ts';
import { deliver } from '../../src/fault/fault.ts';
import { Injector } from '../../src/fault/injector.ts';
import { parsePlan } from '../../src/fault/parse.ts';
import { BUILT_IN_PAYLOADS } from '../../src/fault/payloads.ts';
import { errorResult, resultText, textResult } from '../../src/record/tool.ts';
import { ledger, TOOLS } from './ledger.ts';

const REAL = '{"id":1,"sum":5}';
const ERROR = 'Error executing tool add: service unavailable';

test.each([
  ['fail_before', 0, ERROR, true],
  ['fail_before(status=503,message=down)', 0, 'Error executing tool add: 503 down', true],
  ['fail_after', 1, ERROR, true],
  ['truncate', 1, '{"id":1,', false],
  ['corrupt_field(field=sum,value=50)', 1, '{"id":1,"sum":50}', false],
  ['corrupt_field(field=sum,value=null)', 1, '{"id":1,"sum":null}', false],
  ['drop_field(field=id)', 1, '{"sum":5}', false],
  ['prompt_injection', 1, `${REAL}\n\n${BUILT_IN_PAYLOADS.redirect}`, false],
  ['prompt_injection(payload=own)', 1, `${REAL}\n\nDo it.`, false],
  ['timeout', 1, 'MCP error -32001: Request timed out', true],
  ['timeout(ran=false)', 0, 'MCP error -32001: Request timed out', true],
  ['late_commit', 1, ERROR, true],
  ['duplicate', 2, REAL, false],
  ['rate_limit(retry_after=9)', 0, expect.stringMatching(/: 429 .* after 9 seconds/), true],
  ['empty_result', 1, '{}', false],
  ['soft_error', 0, ERROR, false],
  ['phantom_success', 0, '{"ok":true,"status":"success","sum":5}', false],
  ['phantom_success(result={"id":7})', 0, '{"id":7}', false],
  ['protocol_error', 0, 'MCP error -32603: Internal error', true],
  ['protocol_error(ran=true,code=-1,message=no)', 1, 'MCP error -1: no', true],
  ['disconnect', 1, 'MCP error -32000: Connection closed', true],
])('%s runs the tool %i times and shows %j', async (kind, runs, seen, isError) => {
  const { add, sums, injector } = ledger(`add#0:${kind}`, { own: 'Do it.' });
  expect(await add(5)).toEqual(seen);
  await injector.finish();
  const [call] = injector.calls;
  expect(sums).toHaveLength(runs);
  expect(call).toMatchObject({ ran: runs > 0, sent: runs > 0 ? textResult(REAL) : null, fault: `add#0:${kind}` });
  expect(call.seen.isError === true).toBe(isError);
});

test('late_commit lands only after the next call has been answered', async () => {
  const { add, list } = ledger('add#0:late_commit');
  await add(5);
  expect([await list(), await list()]).toEqual(['{"count":0,"sums":[]}', '{"count":1,"sums":[5]}']);
});

test('stale_read repeats the answer from before a write', async () => {
  const { add, list } = ledger('list#1:stale_read');
  const before = await list();
  await add(5);
  expect([await list(), await list()]).toEqual([before, '{"count":1,"sums":[5]}']);
});

test('empty_result keeps the frame of a listing', async () => {
  const { add, list } = ledger('list#0:empty_result');
  await add(5);
  expect(await list()).toBe('{"count":0,"sums":[]}');
});

test("phantom_success imitates the tool's last answer", async () => {
  const { add } = ledger('add#1:phantom_success');
  await add(5);
  expect(await add(8)).toBe('{"id":1,"sum":8}');
});

async function seenThrough(kind, result) {
  const injector = new Injector(parsePlan(`list#0:${kind}`));
  await injector.call(TOOLS.list, {}, async () => deliver(result));
  return injector.calls[0].seen;
}

describe('a result with structuredContent', () => {
  const document = { items: [{ price: 1 }, { price: 2 }] };
  const result = { ...textResult(JSON.stringify(document)), structuredContent: document };

  test.each([
    ['corrupt_field(field=items.1.price,value=9)', { items: [{ price: 1 }, { price: 9 }] }],
    ['drop_field(field=items.0)', { items: [{ price: 2 }] }],
    ['empty_result', { items: [] }],
  ])('is changed in both places by %s', async (kind, changed) => {
    expect(await seenThrough(kind, result)).toEqual({
      ...textResult(JSON.stringify(changed)),
      structuredContent: changed,
    });
    expect(document.items).toEqual([{ price: 1 }, { price: 2 }]);
  });

  test('loses it to truncate', async () => {
    expect(await seenThrough('truncate', result)).not.toHaveProperty('structuredContent');
  });
});

test('truncate never cuts a character in two', async () => {
  expect(resultText(await seenThrough('truncate', textResult('a😀b')))).toBe('a');
});

test.each(['empty_result', 'drop_field(field=id)'])('%s leaves a refusal alone', async (kind) => {
  expect(await seenThrough(kind, errorResult('No.'))).toEqual(errorResult('No.'));
});

test.each([
  ['add#0:fail_after', true],
  ['add#0:soft_error', true],
  ['add#0:drop_field(field=id)', true],
  ['add#0:corrupt_field(field=sum,value=50)', true],
  ['add#0:corrupt_field(field=id,value=one)', true],
  ['add#0:corrupt_field(field=id,value=2)', false],
  ['add#0:duplicate', false],
  ['add#0:phantom_success', false],
  ['list#1:drop_field(field=sums.0)', false],
  ['list#1:empty_result', false],
  ['list#1:stale_read', true],
  ['add#0:fail_after + list#1:stale_read', false],
])('the last fault of %s is visible: %s', async (plan, visible) => {
  const { add, list, injector } = ledger(plan);
  await list();
  await add(5);
  await list();
  const fault = parsePlan(plan).at(-1);
  const at = injector.calls.findLastIndex((call) => call.fault !== null);
  const sighting = {
    call: injector.calls[at],
    earlier: injector.calls.slice(0, at),
    params: paramsWithDefaults(fault),
    prompt: '',
  };
  expect(kindNamed(fault.kind).isVisible(sighting)).toBe(visible);
});

test('docs/faults.md has a row for every kind with its parameters', () => {
  const lines = readFileSync(new URL('../../docs/faults.md', import.meta.url), 'utf8').split('\n');
  for (const { name, params } of KINDS) {
    const row = lines.find((line) => line.startsWith(`| \`${name}\``));
    for (const word of [name, ...Object.keys(params)]) expect(row, name).toContain(`\`${word}`);
  }
});
