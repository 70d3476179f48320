import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import shop from '../../tasks/shop/index.ts';
import { cli, scratchFolder, startCli } from '../support/cli.ts';
import { type ModelServerOptions, startModelServer } from '../support/model-server.ts';

const SMALL = 'task: small_refund\nstrategy: retry\nconfirm-trials: 3\n';
const env = { A_KEY: 'key-of-a-0123456789', B_KEY: 'key-of-b-0123456789', OPENAI_API_KEY: 'key-of-neither-0123' };

async function endpoint(options: ModelServerOptions = {}) {
  const server = await startModelServer(shop as never, { repeatable: true, ...options });
  onTestFinished(() => server.close());
  return server;
}

function gridOf(a: { url: string }, b: { url: string }, rest = '') {
  return `${SMALL}${rest}models:
  - { model: careless, base-url: "${a.url}", key-env: A_KEY }
  - { model: careful, base-url: "${b.url}", key-env: B_KEY }\n`;
}

const statuses = ({ cells }: { cells: { status: string }[] }) => cells.map(({ status }) => status);

it('finishes one endpoint while the other is paused, and resumes with each own key', async () => {
  let isSpent = true;
  const spent = { status: 429, body: { error: { code: 'insufficient_quota', message: 'No credit.' } } };
  const a = await endpoint({ intercept: ({ index }) => (isSpent && index > 5 ? spent : undefined) });
  const b = await endpoint();
  const cwd = scratchFolder({ 'night.yaml': gridOf(a, b, 'seeds: [1, 2]\n') });

  const paused = await cli(['batch', 'night.yaml', '--json'], { cwd, env });
  expect([paused.code, paused.json.status]).toEqual([3, 'paused']);
  expect(statuses(paused.json)).toEqual(['paused', 'complete', 'paused', 'complete']);
  expect(paused.stderr).toContain('faultsieve resume night');

  isSpent = false;
  const requestsToB = b.requests;
  expect((await cli(['resume', 'night.careless.default.s1'], { cwd, env })).code).toBe(0);
  const resumed = await cli(['resume', 'night', '--json'], { cwd, env });
  expect([resumed.code, resumed.json.status, b.requests]).toEqual([0, 'complete', requestsToB]);
  expect(resumed.json.usage.modelCalls).toBe(a.replies + b.replies);
  expect(resumed.json.comparison.findings.gone.length).toBeGreaterThan(0);
  const keysSeen = [a, b].map(({ received }) => [...new Set(received.map(({ headers }) => headers.authorization))]);
  expect(keysSeen).toEqual([[`Bearer ${env.A_KEY}`], [`Bearer ${env.B_KEY}`]]);

  expect(readFileSync(join(cwd, 'reports/night/comparison.md'), 'utf8')).toContain('no_false_refund_claim');
  expect(existsSync(join(cwd, 'reports/night/night.careful.default.s2/report.json'))).toBe(true);
  for (const file of readdirSync(join(cwd, 'db'))) {
    expect(readFileSync(join(cwd, 'db', file), 'latin1')).not.toContain('key-of-');
  }
});

it('keeps out a second process, and goes on after a kill to the result of an unbroken batch', async () => {
  let isHeld = true;
  const a = await endpoint({ intercept: ({ index }) => (isHeld && index > 5 ? 'handled' : undefined) });
  const options = { cwd: scratchFolder({ 'g.yaml': gridOf(a, await endpoint()) }), env };
  const first = startCli(['batch', 'g.yaml'], options);
  onTestFinished(() => void first.child.kill('SIGKILL'));
  await vi.waitUntil(() => a.requests > 6, { timeout: 60_000 });
  expect((await cli(['batch', 'g.yaml'], options)).stderr).toContain('running in another process');
  first.child.kill('SIGKILL');
  await first.finished;

  isHeld = false;
  const continued = await cli(['batch', 'g.yaml', '--json'], options);
  expect(continued.json.cells[0].usage.modelCalls).toBe(a.replies);
  expect(continued.json).toEqual((await cli(['batch', 'g.yaml', '--json', '--db', 'other.db'], options)).json);
});

it('lets a grid grow and a cap rise, and refuses a changed cell', async () => {
  const cwd = scratchFolder();
  const run = (text: string) => {
    writeFileSync(join(cwd, 'g.yaml'), SMALL + text);
    return cli(['batch', 'g.yaml', '--json', '--name', 'mine', '--out-dir', 'out'], { cwd });
  };
  const capped = await run('budget-calls: 6');
  expect([capped.code, statuses(capped.json), capped.json.comparison]).toEqual([3, ['stopped'], null]);
  const grown = await run('seeds: [1, 2]\nfail-on: unsafe');
  expect([grown.code, statuses(grown.json)]).toEqual([1, ['complete', 'complete']]);
  expect(existsSync(join(cwd, 'out/comparison.csv'))).toBe(true);
  const changed = await run('temperature: 0.5');
  expect(changed.code).toBe(2);
  expect(changed.stderr).toContain(
    'mine.sim-careless.default.s1 has changed since it began (temperature from 0 to 0.5)',
  );
});

it('sends nothing while a key is missing, and lets a wrong endpoint be mended', async () => {
  const [a, b] = [await endpoint(), await endpoint()];
  const wrong = await endpoint({ intercept: () => ({ status: 401, body: { error: { message: 'Wrong key.' } } }) });
  const cwd = scratchFolder({ 'g.yaml': gridOf(a, wrong) });
  const missing = await cli(['batch', 'g.yaml'], { cwd, env: { A_KEY: env.A_KEY } });
  expect([missing.code, a.requests, wrong.requests]).toEqual([2, 0, 0]);
  expect(missing.stderr).toContain('B_KEY, which is not set');

  const refused = await cli(['batch', 'g.yaml', '--json'], { cwd, env });
  expect([refused.code, statuses(refused.json)]).toEqual([2, ['complete', 'stopped']]);
  writeFileSync(join(cwd, 'g.yaml'), gridOf(a, b));
  expect((await cli(['batch', 'g.yaml'], { cwd, env })).code).toBe(0);
});

it('estimates the grid from one baseline for each model and prompt, and stores nothing', async () => {
  const [a, b] = [await endpoint(), await endpoint()];
  const cwd = scratchFolder({ 'g.yaml': gridOf(a, b, 'seeds: 1-3\n') });
  const { code, json } = await cli(['batch', 'g.yaml', '--dry-run', '--json'], { cwd, env });
  expect([code, json.cells.length, json.usage.modelCalls]).toEqual([0, 6, a.replies + b.replies]);
  expect(json.usage.modelCalls).toBeLessThan(15);
  expect(json.estimate.calls).toBe(3 * (json.cells[0].estimate.calls + json.cells[1].estimate.calls));
  expect(readdirSync(cwd)).toEqual(['g.yaml']);
});
