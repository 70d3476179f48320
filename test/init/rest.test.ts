import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sendJson, startServer } from '../http/rig.ts';
import { cli, scratchFolder } from '../support/cli.ts';

const FIXTURES = join(import.meta.dirname, '../http/fixtures');
const AGENT = `node '${join(FIXTURES, 'agent.mjs')}'`;
const JSON_SERVER = createRequire(import.meta.url).resolve('json-server/lib/cli/bin.js');

test("json-server is tested with no more than init's flags, and a double POST is upheld", async () => {
  const cwd = scratchFolder({ 'db.json': '{"refunds":[]}' });
  const run = (...args: string[]) => cli(args, { cwd });
  const command = `node '${JSON_SERVER}' db.json --host 127.0.0.1 --port {port}`;
  const made = await run('init', '--api-command', command, '--agent', AGENT, '--prompt', 'hasty');
  expect(made.stdout, made.stderr).toMatch(/own copy of db\.json[\s\S]*API_URL[\s\S]*--budget-calls 300/);

  const { json } = await run('run', '--strategy', 'single', '--faults', 'fail_after', '--confirm-trials=1', '--json');
  expect(json.findings).toMatchObject([
    { plan: 'post_refunds#0:fail_after', checks: ['no_duplicate_write'], status: 'confirmed' },
  ]);
  expect(readFileSync(join(cwd, 'db.json'), 'utf8')).toBe('{"refunds":[]}');
}, 120_000);

test('an API given by URL gets no request from init, and the agent gets the proxy in its place', async () => {
  const api = await startServer((response) => sendJson(response, {}));
  const cwd = scratchFolder();
  const flags = [
    '--api-url',
    api.url,
    '--openapi',
    join(FIXTURES, 'openapi.yaml'),
    '--agent',
    `BILLING=${api.url} ${AGENT}`,
  ];
  expect((await cli(['init', ...flags], { cwd })).stdout).toMatch(/refund\(order, notify[\s\S]*--allow-real-writes/);
  expect(readFileSync(join(cwd, 'faultsieve.config.ts'), 'utf8')).toMatch(
    /BILLING: '\{url:api\}'[\s\S]*false, openapi: /,
  );
  expect(api.received).toEqual([]);
});

test.each([
  [(url) => ['--server', url], /--server is for MCP[\s\S]*--api-url/],
  [() => ['--server', `node -e 'console.log("Listening")'`], /--api-command/],
  [(url) => ['--server', `${url}/orders`], /--server is for MCP/],
  [(url) => ['--api-url', url], /Say who calls the API/],
  [() => ['--openapi', join(FIXTURES, 'openapi.yaml')], /names no address/],
])('init names the flags that fit, and writes nothing: %#', async (flags, message) => {
  const api = await startServer((response, { url }) => sendJson(response, {}, url === '/' ? 404 : 200));
  const cwd = scratchFolder();
  expect(await cli(['init', ...flags(api.url)], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
  expect(existsSync(join(cwd, 'faultsieve.config.ts'))).toBe(false);
});
