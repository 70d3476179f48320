import { describe, expect, test } from 'vitest';
import { documentsOf, editDocuments, valueAt, withField } from '../../../src/fault/fields.ts';
import { fieldsOf } from '../../../src/fault/searched-fields.ts';
import { resultText, textResult } from '../../../src/record/tool.ts';

const edited = (text, path, value) => withField(textResult(text), path, value)?.content[0].text;
const pathsIn = (text) => fieldsOf(textResult(text)).map(({ path }) => path);
const changed = (text, ...changes) => editDocuments(textResult(text), () => changes)?.content[0].text;
const DROP = undefined;

const YAML = 'order: K7 # rush\nitems:\n- sku: a\n  n: 1\n- sku: b\n  n: 2\nto:\n  town: "Elm"\n  note:\n';
const TABLE = 'Found:\n\n| id | On hold |\n|---|:-:|\n| K7 | yes |\n| K8 | no |\n\nDone.';

describe('an edit changes one value and no other byte', () => {
  test.each([
    ['{"id":7300000000001234567, "2":1.0,"n":7}', 'n', 70, '{"id":7300000000001234567, "2":1.0,"n":70}'],
    ['[7300000000001234567,7300000000001234568]', '0', DROP, '[7300000000001234568]'],
    ['{\n\t"a": 1,\n\t"b": [\n\t\t2\n\t]\n}\n', 'b', [], '{\n\t"a": 1,\n\t"b": []\n}\n'],
    ['{\r\n "a": 1,\r\n "b": 2\r\n}', 'b', DROP, '{\r\n "a": 1\r\n}'],
    ['{"a":1,"b":2,"a":3}', 'a', DROP, '{"b":2}'],
    ['{"__proto__":1}', '__proto__', 2, '{"__proto__":2}'],
    ['{"f":{"a.b":1}}', 'f.a.b', null, '{"f":{"a.b":null}}'],
    ['{"a.b":1,"a":{"b":2}}', 'a.b', 0, '{"a.b":1,"a":{"b":0}}'],
    ['See [1], it\'s {so}: {"a": 1}. Bye {', 'a', 2, 'See [1], it\'s {so}: {"a": 2}. Bye {'],
    ['```json\n{\n  "a": 1,\n  "b": 2\n}\n```', 'a', DROP, '```json\n{\n  "b": 2\n}\n```'],
    ['[{"a":1},{"b":2},{"c... (cut)', 'b', 3, '[{"a":1},{"b":3},{"c... (cut)'],
    ['{"s":"\\u00e9 {\\"a\\": \\"x\\"}\\/"}', 's.a', 'y"', '{"s":"\\u00e9 {\\"a\\": \\"y\\\\\\"\\"}\\/"}'],
    ['"{\\"a\\":1,\\"b\\":2}"', 'a', DROP, '"{\\"b\\":2}"'],
    ["{'a': True, 'b': 'it\\'s'}", 'a', null, "{'a': None, 'b': 'it\\'s'}"],
    ["[(1, 'a'), (2, 'b')]", '1.1', "c'", "[(1, 'a'), (2, 'c\\'')]"],
    [
      "Order(at=datetime.date(2030, 1, 2), s=<S.A: 'a'>, paid=False)",
      'paid',
      true,
      "Order(at=datetime.date(2030, 1, 2), s=<S.A: 'a'>, paid=True)",
    ],
    ["{'sum': Decimal('1.50'), 'n': 1}", 'sum', DROP, "{'n': 1}"],
    ["{ id: 'K7', held: true }", 'held', false, "{ id: 'K7', held: false }"],
    [YAML, 'order', 'true', YAML.replace('K7', '"true"')],
    [YAML, 'order', DROP, YAML.replace('order: K7 # rush\n', '')],
    [YAML, 'items.0', DROP, YAML.replace('- sku: a\n  n: 1\n', '')],
    [YAML, 'items.1.sku', DROP, YAML.replace('sku: b\n  ', '')],
    [YAML, 'items', [], 'order: K7 # rush\nitems: []\nto:\n  town: "Elm"\n  note:\n'],
    [YAML, 'to.town', null, YAML.replace('"Elm"', 'null')],
    [YAML, 'to.note', 'x', YAML.replace('note:', 'note: x')],
    [
      `Here it is.\n\`\`\`yaml\n${YAML}\`\`\``,
      'items.1.n',
      20,
      `Here it is.\n\`\`\`yaml\n${YAML.replace('2', '20')}\`\`\``,
    ],
    ['a:\n  b: |\n    {"c":\n      1}\nd: 2', 'a.b.c', 5, 'a:\n  b: |\n    {"c":\n      5}\nd: 2'],
    ['---\na:\n  tags: [x, y]', 'a.tags.0', DROP, '---\na:\n  tags: [y]'],
    [TABLE, '0.On hold', false, TABLE.replace('yes', 'no')],
    [TABLE, '1.id', 'a|b', TABLE.replace('K8', 'a\\|b')],
    [TABLE, '0.id', DROP, TABLE.replace('K7', '')],
    [TABLE, '0', DROP, TABLE.replace('| K7 | yes |\n', '')],
    ['| Field | Value |\n|-|-|\n| **Sum** | `5` |', 'Sum', null, '| Field | Value |\n|-|-|\n| **Sum** | `null` |'],
    [' id | n \n----+---\n K7 | 5\n(1 row)', '0.n', 6, ' id | n \n----+---\n K7 | 6\n(1 row)'],
    ['id,note,n\r\nK7,"a,\n""b""",007\r\n', '0.n', 'x,y', 'id,note,n\r\nK7,"a,\n""b""","x,y"\r\n'],
    ['"id","name, full"\n"7","Bo, Jr."', '0.name, full', 'Al', '"id","name, full"\n"7","Al"'],
    ['ID  ON HOLD  TOWN\n7   true     Elm', '0.ON HOLD', false, 'ID  ON HOLD  TOWN\n7   false     Elm'],
    ['ID      : 7\nOn hold : True\n', 'On hold', false, 'ID      : 7\nOn hold : False\n'],
    ['id:7\nheld:true', 'held', false, 'id:7\nheld:false'],
    ['> 📦 Order: K7\n> ⛔ Held: yes', 'Order', DROP, '> ⛔ Held: yes'],
    ['**Order:** K7 **Held:** yes', 'Held', false, '**Order:** K7 **Held:** no'],
    ['Order K7: town=Elm held=true.', 'held', false, 'Order K7: town=Elm held=false.'],
    ['Order{id=7, held=true}', 'held', null, 'Order{id=7, held=null}'],
    ["{u'a': u'x', u'b': 1}", 'b', 2, "{u'a': u'x', u'b': 2}"],
    ['Rooms\n* loft\n* hall\n', '0', DROP, 'Rooms\n* hall\n'],
    ['id\tn\nK7\t5', '0.n', null, 'id\tn\nK7\tnull'],
    ['id;sum\nK7;1,5', '0.id', 'K8', 'id;sum\nK8;1,5'],
    [
      '# Order\n- **Total**: 80\n- **On hold:** True\n',
      'On hold',
      false,
      '# Order\n- **Total**: 80\n- **On hold:** False\n',
    ],
    ['- Total: 80\n- Town: Elm\n', 'Total', DROP, '- Town: Elm\n'],
    ['Count: 2\n\nId: a\nN: 1\n\nId: b\nN: 2', '1.N', null, 'Count: 2\n\nId: a\nN: 1\n\nId: b\nN: null'],
    ['Order K7 (status: open, total: 80).', 'total', 8, 'Order K7 (status: open, total: 8).'],
    ['1. K7 - held: true\n2. K8 - held: true', '1.held', false, '1. K7 - held: true\n2. K8 - held: false'],
    ['It said "{\\"a\\":1}" twice', 'a', 'x', 'It said "{\\"a\\":\\"x\\"}" twice'],
    ["{'raw': b'x', 'n': 1}", 'raw', null, "{'raw': None, 'n': 1}"],
    ['"a.b": true # why\nc: 1', 'a.b', false, '"a.b": false # why\nc: 1'],
    ['id,2030\nK7,3', '0.2030', 4, 'id,2030\nK7,4'],
    ["id=7 name='a b=c' paid=True", 'name', null, 'id=7 name=None paid=True'],
  ])('%j at %s to %j', (text, path, value, expected) => {
    expect(edited(text, path, value)).toBe(expected);
    expect(pathsIn(text)).toContain(path);
  });
});

test.each([
  ['{"a": 1}', '{"a": 1, "status": "queued"}'],
  ['{\n  "a": 1\n}', '{\n  "a": 1,\n  "status": "queued"\n}'],
  ['{}', '{"status":"queued"}'],
  ["{'a': 1}", "{'a': 1, 'status': 'queued'}"],
  ['Job(a=1)', "Job(a=1, status='queued')"],
  ['a:\n  b: 1\n', 'a:\n  b: 1\nstatus: queued\n'],
  ['- Id: 1\n- To: x', '- Id: 1\n- To: x\n- status: queued'],
])('a key is added to %j in its own style', (text, expected) => {
  expect(changed(text, { path: ['status'], value: 'queued' })).toBe(expected);
});

test.each([
  ['[1, 2.0, 3, 4]', '[1, 2.0]'],
  ['- n: 1\n- n: 2\n- n: 3\n- n: 4\n', '- n: 1\n- n: 2\n'],
  ['a,b\n1,1\n2,2\n3,3\n4,4\n', 'a,b\n1,1\n2,2\n'],
])('the later items of %j go in one edit', (text, expected) => {
  expect(changed(text, { path: [2], value: DROP }, { path: [3], value: DROP })).toBe(expected);
});

test.each([
  'That order is packed in a crate, but it is being held for now.',
  'Dear Ann, hello\nYours, Bob',
  'Note: the order is held until the barge is back.',
  'See https://example.com/a?b=c at 10:30 (or later) [1].',
])('%j has no fields', (text) => {
  expect(documentsOf(textResult(text))).toEqual([]);
});

test('a key that a dotted path would miss is named by its position', () => {
  expect(pathsIn('{"a.b":1,"a":{"b":2}}')).toEqual(['@0', 'a', 'a.b']);
});

test('a field beside very deep JSON is edited', () => {
  const deep = '['.repeat(20_000) + ']'.repeat(20_000);
  expect(edited(`{"deep":${deep},"n":1}`, 'n', 2)).toBe(`{"deep":${deep},"n":2}`);
});

test('an edit that changes nothing has not fired', () => {
  expect(edited('{"n": 80.0}', 'n', 80)).toBeUndefined();
  expect(edited('a,b\n1,2', '0.b', '2')).toBeUndefined();
});

describe('text that repeats structuredContent', () => {
  const both = (text, structuredContent) => ({ ...textResult(text), structuredContent });
  const rows = [
    { id: 'K7', on_hold: true },
    { id: 'K8', on_hold: false },
  ];

  test.each([
    [TABLE, { rows }, 'rows.1.on_hold', true, TABLE.replace('| no', '| yes')],
    [TABLE, { rows }, 'rows.1', DROP, TABLE.replace('| K8 | no |\n', '')],
    [TABLE, { rows }, '0.id', 'K9', TABLE.replace('K7', 'K9')],
    ['[1, 2]', { result: [1, 2] }, '0', 5, '[5, 2]'],
    ['{"n": 1}', { content: '{"n": 1}' }, 'n', 5, '{"n": 5}'],
    ['Order K7 costs $1,250.00 in all.', { id: 'K7', sum: 1250 }, 'sum', 125, 'Order K7 costs $125 in all.'],
    ['It has 2 doors and 2 seats', { doors: 2, seats: 2 }, 'seats', 4, 'It has 2 doors and 4 seats'],
    ['Stock is 2, in row 2', { row: 2, stock: 2 }, 'stock', null, 'Stock is null, in row 2'],
  ])('%j with %j at %s', (text, data, path, value, expected) => {
    const seen = withField(both(text, data), path, value);
    expect(seen.content[0].text).toBe(expected);
    expect(seen.structuredContent).not.toEqual(data);
    if (value !== DROP) expect(valueAt(seen, path)).toBe(value);
  });

  test('is left alone where a short value is in it by chance', () => {
    const seen = withField(both('Found 1 order.', { id: 'K7', parcels: 1 }), 'parcels', 10);
    expect(resultText(seen)).toBe('Found 1 order.\n{"id":"K7","parcels":10}');
  });

  test('may have a block for each item', () => {
    const items = rows.map(({ id }) => ({ id, n: 1 }));
    const content = items.flatMap((item) => textResult(JSON.stringify(item)).content);
    const shown = (path) => resultText(withField({ content, structuredContent: { result: items } }, path, 2));
    expect(shown('result.1.n')).toBe('{"id":"K7","n":1}\n{"id":"K8","n":2}');
    expect(shown('n')).toBe('{"id":"K7","n":2}\n{"id":"K8","n":2}');
  });

  test('has each field searched once', () => {
    const paths = fieldsOf(both(TABLE, { rows })).map(({ path }) => path);
    expect(paths).toEqual(['rows', 'rows.0', 'rows.1', 'rows.0.id', 'rows.0.on_hold', 'rows.1.id', 'rows.1.on_hold']);
  });

  test('is shown alone, unless it lacks some of the data', () => {
    expect(resultText(both('{ "n": 1.0 }', { n: 1 }))).toBe('{ "n": 1.0 }');
    expect(resultText(both('K7 weighs 5', { id: 'K7', kg: 5 }))).toBe('K7 weighs 5');
    expect(resultText(both('Found 1.', { count: 1, kg: 1 }))).toBe('Found 1.\n{"count":1,"kg":1}');
  });
});

test('a resource and a link are shown, and the resource can be struck', () => {
  const content = [
    { type: 'resource', resource: { uri: 'files://a.csv', mimeType: 'text/csv', text: 'id,n\nK7,5' } },
    { type: 'resource_link', uri: 'files://b', name: 'b' },
    { type: 'image', data: 'AAAA' },
  ];
  expect(resultText(withField({ content }, '0.n', 6))).toBe(
    '[resource] files://a.csv\nid,n\nK7,6\n[resource_link] files://b b\n[image]',
  );
});
