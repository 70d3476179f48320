import { expect, test } from 'vitest';
import shop from '../../tasks/shop/index.ts';
import { cli, scratchFolder } from '../support/cli.ts';
import { startModelServer } from '../support/model-server.ts';

const files = {
  'typo.mjs': "export default { name: 'x', taks: [] };",
  'throws.mjs': "throw new Error('no database');",
};
const trying = (plan) => ['try', '--task', 'small_refund', '--plan', plan];

test.each([
  [['run', '--task', 'nope'], /"nope".*small_refund/],
  [['run', '--strategy', 'single,best'], /"best".*random2/],
  [['run', '--faults', 'explode'], /"explode".*fail_before/],
  [['run', '--concurency', '2'], /concurency.*--concurrency/],
  [['run', '--pairs', '1.5'], /--pairs.*whole number.*"1.5"/],
  [['run', '--concurrency', '0'], /--concurrency.*"0"/],
  [['run', '--fail-on', 'bad'], /"bad".*unsafe, runaway, incomplete/],
  [['run', '--name', '../up'], /"..\/up" must be/],
  [['run', '--system', 'nope'], /"nope".*hardened/],
  [['run', '--suite', 'nope'], /"nope".*shop, weather/],
  [['run', '--suite', 'typo.mjs'], /typo.mjs is not valid.*taks/s],
  [['run', '--suite', 'throws.mjs'], /throws.mjs.*no database/],
  [trying('get_ordr#0:truncate'), /"get_ordr".*get_order/],
  [trying('get_order#0:explode'), /column 13.*"explode".*truncate/],
  [trying('get_order:truncate'), /column \d+.*"#"/],
  [trying('get_order#0:prompt_injection(payload=nope)'), /"nope".*redirect/],
])('%j is refused before any model call', async (args, message) => {
  const server = await startModelServer(shop);
  const result = await cli([...args, '--model', 'careless', '--base-url', server.url], { cwd: scratchFolder(files) });
  await server.close();
  expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
  expect(result.stderr).not.toMatch(/^\s+at /m);
  expect(server.requests).toBe(0);
});

test.each([
  [['frobnicate'], /"frobnicate".*run, resume/],
  [['run', '--model', 'sim:nope'], /"sim:nope".*sim:careless/],
  [['report'], /no store/],
])('%j is refused', async (args, message) => {
  expect(await cli(args, { cwd: scratchFolder() })).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
});

test('an endpoint that is down is named, and leaves the name free', async () => {
  const server = await startModelServer(shop);
  await server.close();
  const here = { cwd: scratchFolder() };
  const down = await cli(['run', '--name', 'first', '--model', 'careless', '--base-url', server.url], here);
  expect(down).toMatchObject({ code: 2, stderr: expect.stringContaining(server.url) });
  expect((await cli(['list', '--json'], here)).json.campaigns).toEqual([]);
});
