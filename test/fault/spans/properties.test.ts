import { inspect } from 'node:util';
import { stringify as csv } from 'csv-stringify/sync';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { stringify as yaml } from 'yaml';
import { documentsOf, editDocuments, valueAt, withField } from '../../../src/fault/fields.ts';
import { parsePlan } from '../../../src/fault/parse.ts';
import { printFault } from '../../../src/fault/print.ts';
import { fieldsOf } from '../../../src/fault/searched-fields.ts';
import { resultText, textResult } from '../../../src/record/tool.ts';

const RUNS = { seed: 15, numRuns: 60 };
const BIG = 7300000000001234567n;
/** Printers spell it in place of a number that JavaScript would round. */
const STANDS_FOR_BIG = 987654321;

const textOf = (...units) => fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength: 6 });
const word = textOf('a', 'B', 'é', '7').map((text) => `w${text}`);
const awkward = textOf('a', ' ', ',', '"', "'", ':', '\\', 'é', '😀', '#', '}').map((text) => `w${text}z`);
const scalarsWith = (text) => fc.oneof(text, fc.integer({ min: -999, max: 999 }), fc.boolean(), fc.constant(null));

function python(value) {
  if (Array.isArray(value)) return `[${value.map(python).join(', ')}]`;
  if (typeof value === 'string') return `'${value.replace(/[\\']/g, '\\$&')}'`;
  if (value === null || typeof value !== 'object')
    return { true: 'True', false: 'False', null: 'None' }[value] ?? value;
  return `{${Object.entries(value)
    .map(([key, inner]) => `${python(key)}: ${python(inner)}`)
    .join(', ')}}`;
}

const cellsOf = (rows) => [Object.keys(rows[0]), ...rows.map((row) => Object.values(row).map(String))];
const markdown = (rows) => {
  const [head, ...body] = cellsOf(rows);
  return [head, head.map(() => '---'), ...body].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
};
const labelled = (row) =>
  Object.entries(row)
    .map(([key, value]) => `- **${key}**: ${value}\n`)
    .join('');

// Each printer is independent of the code under test, so what it prints for the changed data is the exact answer.
const FORMATS = [
  { name: 'JSON', print: (rows) => JSON.stringify(rows) },
  { name: 'indented JSON', print: (rows) => `${JSON.stringify({ rows }, null, '\t')}\r\n`, prefix: 'rows.' },
  { name: 'JSON in prose', print: (rows) => `It's {this} [1]:\n${JSON.stringify(rows, null, 1)}\nThat's all.` },
  { name: 'JSON in a string', print: (rows) => JSON.stringify({ body: JSON.stringify(rows) }), prefix: 'body.' },
  { name: 'a Python repr', print: python },
  { name: 'YAML', print: (rows) => `# rows\n${yaml({ rows })}`, prefix: 'rows.', written: word },
  { name: 'YAML in a string', print: (rows) => JSON.stringify([yaml(rows)]), prefix: '0.', written: word },
  { name: 'a markdown table', print: (rows) => `Found:\n\n${markdown(rows)}\n\nDone.`, blanks: true },
  { name: 'CSV', print: (rows) => csv(cellsOf(rows), { record_delimiter: '\r\n' }), blanks: true, own: word },
  { name: 'labelled lines', print: (rows) => rows.map(labelled).join('\n'), written: word, own: word, others: word },
  {
    name: 'what Node prints',
    print: (rows) => inspect(rows, { breakLength: Infinity }),
    written: fc.integer(),
    scalarOnly: true,
  },
];

describe.each(FORMATS)('in $name', (format) => {
  const { print, prefix = '', blanks, written = awkward, own = awkward, others = awkward, scalarOnly } = format;
  const spell = (rows) => print(rows).replaceAll(String(STANDS_FOR_BIG), String(BIG));
  const row = fc.record(
    { id: fc.constant(STANDS_FOR_BIG), name: scalarsWith(others), 'a.b': scalarsWith(own), last: scalarsWith(others) },
    { noNullPrototype: true },
  );
  const cases = fc.record({ rows: fc.array(row, { minLength: 2, maxLength: 4 }), at: fc.nat(1) });

  test('a new value changes that field and no other byte', () => {
    const property = fc.property(cases, scalarOnly ? written : scalarsWith(written), ({ rows, at }, value) => {
      // In YAML a value keeps the quotes of the one that it replaces, which a printer would choose anew.
      const old = written === word ? rows.with(at, { ...rows[at], 'a.b': 'old' }) : rows;
      const result = textResult(spell(old));
      const seen = withField(result, `${prefix}${at}.a.b`, value) ?? result;
      expect(resultText(seen)).toBe(spell(old.with(at, { ...old[at], 'a.b': value })));
    });
    fc.assert(property, RUNS);
  });

  test('a dropped field takes nothing else with it', () => {
    const property = fc.property(cases, fc.constantFrom('id', 'a.b', 'last'), ({ rows, at }, key) => {
      const { [key]: _dropped, ...rest } = rows[at];
      const seen = withField(textResult(spell(rows)), `${prefix}${at}.${key}`, undefined);
      expect(resultText(seen)).toBe(spell(rows.with(at, blanks ? { ...rows[at], [key]: '' } : rest)));
    });
    fc.assert(property, RUNS);
  });
});

test('every field of any JSON has a path that leads to it and survives in a plan', () => {
  const key = textOf('a', 'b', '.', '0', ' ', ',', ')', '"');
  const { tree } = fc.letrec((tie) => ({
    tree: fc.dictionary(key, fc.oneof({ maxDepth: 2 }, fc.nat(), tie('tree')), { maxKeys: 4 }),
  }));
  const property = fc.property(tree, (document) => {
    const result = textResult(JSON.stringify(document));
    for (const { path, value } of fieldsOf(result)) {
      const fault = { tool: 't', index: 0, lasting: false, kind: 'drop_field', params: { field: path } };
      expect(valueAt(result, parsePlan(printFault(fault))[0].params.field)).toBe(value);
    }
  });
  fc.assert(property, RUNS);
});

test('no text makes the finder throw, and each field that it lists can be struck', () => {
  const pieces = [
    ...'{}[]()"\'\\,:|=-#*&!>\n\n \t1a',
    ': ',
    '\n  ',
    '\n- ',
    'k: ',
    '"k":',
    'None',
    '\r\n',
    '|-|\n',
    'a,b\n',
  ];
  const samples = FORMATS.map(({ print }) => print([1, 2].map((id) => ({ id, name: 'x y', paid: true }))));
  const noise = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 40, size: 'max' });
  const damaged = fc
    .tuple(fc.constantFrom(...samples), fc.nat(60), fc.nat(3), fc.constantFrom(...pieces))
    .map(([text, at, lost, piece]) => text.slice(0, at) + piece + text.slice(at + lost));
  const property = fc.property(fc.oneof(noise, damaged), (text) => {
    const result = textResult(text);
    for (const { path } of fieldsOf(result)) {
      expect(resultText(withField(result, path, 'struck'))).toContain('struck');
      withField(result, path, undefined);
    }
    editDocuments(result, () => [{ path: ['added'], value: 1 }]);
    expect(documentsOf(result).every((document) => typeof document === 'object')).toBe(true);
  });
  fc.assert(property, { ...RUNS, numRuns: Number(process.env.FUZZ_RUNS ?? 1000) });
});

test('nesting that overflows the parser of YAML is no error', () => {
  expect(fieldsOf(textResult(`{"n":1}\na:\n ${'b: '.repeat(10_000)}\n`))[0].path).toBe('n');
});
