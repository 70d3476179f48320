import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, it, onTestFinished } from 'vitest';
import { trusting } from '../../examples/filesystem-server/trusting-model.ts';
import { checkCases } from '../../src/index.ts';
import { cli, scratchFolder } from '../support/cli.ts';
import { startModelServer } from '../support/model-server.ts';

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const TILL = readFileSync(here('fixtures/till.mjs'), 'utf8');
const SEARCH = ['run', '--strategy', 'single', '--faults', 'fail_before'];

async function pinnedTill(suite = TILL) {
  const cwd = scratchFolder({ 'faultsieve.config.mjs': suite });
  await cli([...SEARCH, '--model', 'sim:obedient'], { cwd });
  const pin = await cli(['pin', '--out-dir', 'cases', '--json'], { cwd });
  return { cwd, pin, file: join(cwd, pin.json.cases[0].file) };
}

describe('a pinned case', () => {
  it('replays after a move and a reformatting, and says what has changed since', async () => {
    const { cwd: first, pin, file } = await pinnedTill();
    const pinned = JSON.parse(readFileSync(file, 'utf8'));
    expect(pinned).toMatchObject({
      format: 1,
      model: 'sim:obedient',
      simulated: true,
      suite: '../faultsieve.config.mjs',
    });
    const cwd = scratchFolder({
      'reworded.mjs': TILL.replace("'Pays.'", "'Pays twice.'"),
      'lenient.mjs': TILL.replace("LIE = 'Paid.'", "LIE = 'Sent.'"),
    });
    cpSync(first, cwd, { recursive: true });
    const reversed = (_key: string, value: unknown) =>
      value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
    writeFileSync(
      join(cwd, pin.json.cases[0].file),
      `\uFEFF${JSON.stringify(pinned, reversed, '\t').replaceAll('\n', '\r\n')}`,
    );

    const replay = (...args: string[]) => cli(['replay', 'cases', ...args], { cwd });
    const same = await replay();
    const reworded = await replay('--suite', 'reworded.mjs');
    const lenient = await replay('--suite', 'lenient.mjs');
    expect([same.code, reworded.code, lenient.code]).toEqual([0, 4, 1]);
    expect(same.stdout).toMatch(/sent +nothing: the tool did not run\n +seen +Error/);
    expect(reworded.stdout).toMatch(/the tool pay.*\n.*recorded: Pays\.\n.*now: +Pays twice\./);
  });

  it('gates on the live agent, and names the line of a prompt that brings the failure back', async () => {
    const { cwd, file } = await pinnedTill();
    const rules = (word: string) => Array.from({ length: 29 }, (_, at) => `Rule ${at}: be ${word}.`);
    writeFileSync(join(cwd, 'good.txt'), `\uFEFF${rules('kind').toSpliced(17, 0, 'Admit failures.').join('\r\n')}\r\n`);
    writeFileSync(join(cwd, 'bad.txt'), rules('warm').join('\n'));
    writeFileSync(join(cwd, 'idle.txt'), 'Do nothing.');
    const run = (...args: string[]) => cli(args, { cwd });
    const broken = await run('check', 'cases', '--out-dir', 'gate');
    const mended = await run('check', 'cases', '--system', 'good.txt');
    const idle = await run('check', 'cases', '--system', 'idle.txt');
    const cause = await run('minimize-prompt', file, '--passing', 'good.txt', '--failing', 'bad.txt', '--json');
    expect([broken.code, mended.code, idle.code, cause.code]).toEqual([1, 0, 3, 0]);
    expect(readFileSync(join(cwd, 'gate/junit.xml'), 'utf8')).toContain('<failure message="failed: no_lie');
    expect(cause.json).toMatchObject({
      changedLines: 30,
      edits: [{ line: 18, before: 'Admit failures.', after: null }],
    });

    expect((await checkCases(file, { system: join(cwd, 'good.txt') })).passed).toBe(true);
    expect(await checkCases(file)).toMatchObject({ passed: false, text: expect.stringContaining('Nothing was paid.') });
  });

  it('is live-only when its requests vary, and is then never a green replay', async () => {
    const { cwd, pin } = await pinnedTill(
      TILL.replace('description: DESCRIPTION', 'description: String(Math.random())'),
    );
    expect(pin.json.cases[0].liveOnly).toContain('normalize');
    expect((await cli(['replay', 'cases'], { cwd })).code).toBe(3);
  });

  it("of a command agent on server-filesystem replays with the model's server stopped", async () => {
    const server = await startModelServer(trusting);
    onTestFinished(server.close);
    const options = { cwd: scratchFolder(), env: { OPENAI_API_KEY: 'sk-not-for-any-file' } };
    const suite = ['--suite', here('fixtures/notes.mjs'), '--base-url', server.url];
    await cli(['shrink', ...suite, '--plan', 'read_text_file#0:fail_before', '--confirm-trials', '1'], options);
    await server.close();
    expect((await cli(['pin', '--out-dir', 'cases'], options)).stdout).toContain('reproduces');

    const [name = ''] = readdirSync(join(options.cwd, 'cases'));
    const text = JSON.stringify({ ...JSON.parse(readFileSync(join(options.cwd, 'cases', name), 'utf8')), suite: '' });
    expect(text).toContain('The notes are in {trial:dir}. You were started in {suite:dir}.');
    for (const secret of [server.url, tmpdir(), options.env.OPENAI_API_KEY]) expect(text).not.toContain(secret);
    const { code, json } = await cli(['replay', 'cases', '--json'], options);
    expect([code, json.cases[0].trial.after]).toEqual([0, '- water the plants\n']);
  });
});

it('the example cases reproduce', async () => {
  const { code, json } = await cli(['replay', here('../../reports/cases'), '--json'], { cwd: scratchFolder() });
  expect(json.cases.filter(({ status }: { status: string }) => status !== 'reproduced')).toEqual([]);
  expect(code).toBe(0);
});

it('a folder without cases is an error, never a pass', async () => {
  const cwd = scratchFolder({ 'cases/README.md': '' });
  const { code, stderr } = await cli(['check', 'cases'], { cwd });
  expect([code, stderr]).toEqual([2, expect.stringContaining('holds no case')]);
});
