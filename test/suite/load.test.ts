import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, expect, test } from 'vitest';

const root = mkdtempSync(join(tmpdir(), 'suite test '));
afterAll(() => rmSync(root, { recursive: true }));

function place(files: Record<string, string>) {
  const folder = mkdtempSync(join(root, 'case-'));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return join(folder, Object.keys(files)[0]);
}

/** From the build and in a process of its own, since the test runner would load the files its own way. */
async function load(...paths: string[]) {
  const built = pathToFileURL(join(import.meta.dirname, '../../dist/src/suite')).href;
  const code = `import { loadSuiteFile } from '${built}/load.js'; import { fingerprintOf } from '${built}/fingerprint.js';
    for (const path of process.argv.slice(1)) console.log(JSON.stringify(await loadSuiteFile(path).then(
      ({ suite }) => ({ name: suite.name, fingerprint: fingerprintOf(suite) }), (error) => ({ error: String(error) }))));`;
  const { stdout, stderr } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', code, ...paths]);
  expect(stderr).toBe('');
  return stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

const BODY = "tasks: [{ id: 't', prompt: 'p' }], servers: { s: { command: ['node', import.meta.dirname + '/s.js'] } }";
const MODERN = `\uFEFFimport { defineSuite } from 'faultsieve';
  export default defineSuite({ name: await Promise.resolve('loaded'), ${BODY} });`;

test.each([undefined, '{}', '{ "type": "commonjs" }', '{ "type": "module" }'])(
  'every extension loads with a BOM, top-level await and no local install, under the package.json %s',
  async (manifest) => {
    const paths = ['ts', 'mts', 'js', 'mjs'].map((extension) =>
      place({ [`suite.${extension}`]: MODERN, ...(manifest && { 'package.json': manifest }) }),
    );
    expect((await load(...paths)).map(({ name, error }) => name ?? error)).toEqual(Array(4).fill('loaded'));
  },
);

test('a suite imports its neighbours, or is CommonJS', async () => {
  const classic = "tasks: [{ id: 't', prompt: __dirname }], world() {}";
  const loaded = await load(
    place({
      'suite.ts': `import { name } from './parts/name.ts'; export default { name: await name, ${BODY} };`,
      'parts/name.ts': "import { writeChecks } from 'faultsieve'; export const name: string = writeChecks && 'loaded';",
    }),
    place({ 'suite.js': `module.exports = { name: 'loaded', ${classic} };` }),
    place({ 'suite.ts': `export default { name: 'loaded' as string, ${classic} };` }),
  );
  expect(loaded.map(({ name, error }) => name ?? error)).toEqual(Array(3).fill('loaded'));
});

test("the fingerprint follows the file's text, not its folder or line ends", async () => {
  const text = (limit: number) =>
    `const LIMIT = ${limit};\nexport default { name: 'n', checks: { c: () => {\nLIMIT } }, ${BODY} };`;
  const texts = [text(1), text(1).replaceAll('\n', '\r\n'), text(2)];
  const [first, moved, edited] = await load(...texts.map((one) => place({ 'suite.mjs': one })));
  expect(moved.fingerprint).toBe(first.fingerprint);
  expect(edited.fingerprint).not.toBe(first.fingerprint);
});

test('a bad file is refused with the cause', async () => {
  const cases: [string, RegExp][] = [
    [join(root, 'absent.ts'), /does not exist/],
    [place({ 'suite.json': '{}' }), /ends in \.ts, \.mts/],
    [place({ 'suite.ts': 'export default {' }), /could not be loaded[\s\S]*suite\.ts:1/],
    [place({ 'suite.mjs': 'export const suite = {}' }), /no default export/],
    [
      place({ 'suite.mjs': `export default { name: 'n', agent: { command: 'a b' }, ${BODY} }` }),
      /agent\.command: expected a list/,
    ],
    [place({ 'suite.mjs': `export default { name: 'n', check: {}, ${BODY} }` }), /"check"\. A suite takes/],
  ];
  const loaded = await load(...cases.map(([path]) => path));
  expect(loaded.map(({ error }) => error)).toEqual(cases.map(([, message]) => expect.stringMatching(message)));
});
