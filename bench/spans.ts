/** Whether finding and editing fields takes linear time, on plain and hostile text: npx tsx bench/spans.ts [megabytes] [shape] */
import { withField } from '../src/fault/fields.ts';
import { fieldsOf } from '../src/fault/searched-fields.ts';
import { textResult } from '../src/record/tool.ts';

const [megabytes = '10', only = ''] = process.argv.slice(2);
const STEP = 10;
/** Quadratic time would give 100. The margin is for garbage collection. */
const LINEAR_AT_MOST = 30;

const fill = (unit: string, chars: number): string => unit.repeat(chars / unit.length);
const RECORD = '{"id":7300000000001234567,"name":"Ann Lee","paid":true}';

const SHAPES: Record<string, (chars: number) => string> = {
  json: (n) => `[${fill(`${RECORD},`, n)}{}]`,
  'json lines': (n) => fill(`${RECORD}\n`, n),
  'json in a string': (n) => JSON.stringify({ body: `[${fill(`${RECORD},`, n)}{}]` }),
  python: (n) => `[${fill("{'id': 7, 'name': 'Ann Lee', 'paid': True}, ", n)}]`,
  yaml: (n) => `orders:\n${fill('- id: 7300000000001234567\n  name: Ann Lee\n', n)}`,
  csv: (n) => `id,name,paid\n${fill('7300000000001234567,"Lee, Ann",true\n', n)}`,
  markdown: (n) => `| id | name |\n|---|---|\n${fill('| 7300000000001234567 | Ann Lee |\n', n)}`,
  prose: (n) => fill('It is packed, and it will leave on Monday. ', n),
  'hostile: unclosed braces': (n) => fill('{', n),
  'hostile: unclosed objects': (n) => fill('{"a":', n),
  'hostile: deep nesting': (n) => `{"n":1,"deep":${fill('[', n / 2)}${fill(']', n / 2)}}`,
  'hostile: quotes': (n) => fill('["\\"\n\',', n),
  'hostile: backslashes': (n) => `["${fill('\\', n)}`,
  'hostile: spaces': (n) => `a: b${fill(' ', n)}c, d:\n`,
  'hostile: open cells': (n) => fill('a,"b\n', n),
  'hostile: endless rows': (n) => fill('a,b\nx","\n', n),
  'hostile: brackets in yaml': (n) => fill(`a:\n b: ${fill('[', 50_000)}\nend\n`, n),
  'hostile: labels': (n) => fill('a long label: "x, ', n),
  'hostile: nested dashes': (n) => fill(`a:\n${fill('- ', 50_000)}\nend\n`, n),
  'hostile: nested keys': (n) => fill(`a:\n ${fill('b: ', 50_000)}\n`, n),
};

/** In processor time, which other programs on the machine do not lengthen. */
function millisecondsOf(work: () => unknown): number {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

function strike(text: string): number {
  const result = textResult(text);
  return millisecondsOf(() => withField(result, fieldsOf(result).at(-1)?.path ?? 'absent', null));
}

const chars = Number(megabytes) * 1e6;
const plain = SHAPES.json?.(chars) ?? '';
const parsing = millisecondsOf(() => JSON.parse(plain));
const finding = millisecondsOf(() => fieldsOf(textResult(`${plain} `)));
console.log(`Finding the fields of plain JSON takes ${(finding / parsing).toFixed(1)} times as long as JSON.parse.`);
console.log(`Finding and editing ${megabytes} MB, against a ${STEP}th of it, and against JSON.parse of as much:`);
for (const [name, make] of Object.entries(SHAPES).filter(([shape]) => shape.includes(only))) {
  const [small, large] = [strike(make(chars / STEP)), strike(make(chars))];
  console.log(`${name.padEnd(28)}${(large / small).toFixed(1).padStart(6)}${(large / parsing).toFixed(1).padStart(8)}`);
  if (large / small > LINEAR_AT_MOST) process.exitCode = 1;
}
