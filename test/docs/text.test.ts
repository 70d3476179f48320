import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import yargs from 'yargs';
import { COMMANDS } from '../../src/cli/commands.ts';
import * as library from '../../src/index.ts';
import { MANUAL, proseOf, ROOT, textOf } from './pages.ts';

const MOST_WORDS = 16_000;
const UNSHIPPED = [
  'CONTRIBUTING.md',
  ...['bench', 'examples', 'examples/local-model', 'tasks', 'test/model'].map((folder) => `${folder}/README.md`),
];
/** The manual names these of other programs. */
const FOREIGN_FLAGS = [
  '--max-old-space-size',
  '--no',
  '--password',
  '--mcp',
  '--config',
  '--jinja',
  '--enable-auto-tool-choice',
  '--tool-call-parser',
];

function linksOf(page: string): { file: string; anchor: string | undefined }[] {
  return [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
    file: path ? join(dirname(page), path) : page,
    anchor,
  }));
}

function anchorsOf(page: string): string[] {
  return [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, title = '']) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

const flagsIn = (text: string): string[] => text.match(/(?<![\w-])--[a-z]+(?:-[a-z]+)*(?![\w-])/g) ?? [];
const unknownIn = (text: string, known: string[]): string[] => flagsIn(text).filter((flag) => !known.includes(flag));

test('the manual is short', () => {
  expect(MANUAL.map(textOf).join('\n').match(/\S+/g)?.length).toBeLessThanOrEqual(MOST_WORDS);
});

test.each([...MANUAL, ...UNSHIPPED])('the links of %s lead to files and headings', (page) => {
  const broken = linksOf(page).filter(
    ({ file, anchor }) => !existsSync(join(ROOT, file)) || (anchor !== undefined && !anchorsOf(file).includes(anchor)),
  );
  expect(broken).toEqual([]);
});

test.each(MANUAL)('%s links only to what the package holds', (page) => {
  const shipped: string[] = [...JSON.parse(textOf('package.json')).files, 'README.md', 'LICENSE'];
  expect(linksOf(page).filter(({ file }) => !shipped.some((path) => `${file}/`.startsWith(`${path}/`)))).toEqual([]);
});

test('the README links to every page', () => {
  const linked = ['README.md', ...linksOf('README.md').map(({ file }) => file)];
  expect(MANUAL.filter((page) => !linked.includes(page))).toEqual([]);
});

test('the manual names every command and exported function', () => {
  const names = [...COMMANDS.map(({ usage }) => usage.split(' ')[0]), ...Object.keys(library)];
  const manual = MANUAL.map(textOf).join('\n');
  expect(names.filter((name) => !new RegExp(`\`${name}\\b|\\b${name}\\(`).test(manual))).toEqual([]);
});

test('each flag that the manual names exists, and belongs to the command that it follows', async () => {
  const flagsOf = new Map<string, string[]>();
  for (const { usage, load } of COMMANDS) {
    const parser = (await load()).default.build(yargs([]));
    flagsOf.set(usage.split(' ')[0] as string, flagsIn(await parser.wrap(null).getHelp()));
  }
  const known = [...flagsOf.values(), FOREIGN_FLAGS].flat();
  for (const page of MANUAL) {
    expect(unknownIn(proseOf(page), known), page).toEqual([]);
    for (const [line, name = ''] of textOf(page).matchAll(/faultsieve ([a-z-]+) [^`\n]*?--[^`\n]*/g)) {
      expect(unknownIn(line, flagsOf.get(name) ?? known), line).toEqual([]);
    }
  }
});
