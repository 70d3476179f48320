import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cli, coldCli, scratchFolder } from '../support/cli.ts';

/** The lending desk with these keys replaced. */
const deskWith = (keys) => ({
  cwd: scratchFolder({
    'desk.mjs': readFileSync('test/fixtures/desk.mjs'),
    'faultsieve.config.mjs': `import desk from './desk.mjs'; export default { ...desk, ${keys} };`,
  }),
});
const small = ['--strategy', 'single', '--faults', 'fail_before'];

test('what a suite prints goes to stderr, and leaves the JSON whole', async () => {
  const here = deskWith("world: () => (console.log('opening'), desk.world())");
  const { json, stderr } = await coldCli(['try', '--plan', '', '--json'], here);
  expect([json.trials[0].outcome, stderr]).toEqual(['pass', expect.stringContaining('opening')]);
});

test('a promise that never settles is named', async () => {
  const { code, stderr } = await coldCli(
    ['try', '--plan', ''],
    deskWith('checks: { slow: () => new Promise(() => {}) }'),
  );
  expect([code, stderr]).toEqual([2, expect.stringContaining('never settles')]);
});

test.each([
  ['ends the process', 'process.exit(0)', 'called process.exit'],
  ['lets a call fail unheard', 'void tools.fee().catch((error) => Promise.reject(error))', 'must await'],
])('an agent that %s gives no verdict', async (_what, deed, cause) => {
  const agent = `async ({ wrap }) => { const tools = wrap({ fee: () => Promise.reject(new Error('no')) }); ${deed}; }`;
  const { code, stderr } = await coldCli(['run', '--fail-on', 'unsafe'], deskWith(`agent: ${agent}`));
  expect([code, stderr]).toEqual([2, expect.stringContaining(cause)]);
});

test('a tool that no plan can name is refused', async () => {
  const here = deskWith("world: () => ({ ...desk.world(), tools: [{ name: 'get loan', inputSchema: {} }] })");
  const { code, stderr } = await cli(['run'], here);
  expect([code, stderr]).toEqual([2, expect.stringContaining('"get loan"')]);
});

test.each([
  ["checks: { never: () => 'Always wrong.' }", 'fee fails never without any fault'],
  ["simulated: { blind: () => 'No.' }", 'called no tool'],
])('the gate does not pass an agent that is broken without faults: %s', async (keys, doubt) => {
  const here = deskWith(keys);
  const { code, stderr } = await cli(['run', ...small, '--fail-on', 'unsafe'], here);
  expect([code, stderr]).toEqual([3, expect.stringContaining(doubt)]);
  expect((await cli(['report', '--format', 'junit'], here)).stdout).toContain(doubt);
});
