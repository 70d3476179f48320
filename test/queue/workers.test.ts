import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import shop from '../../tasks/shop/index.ts';
import { atAnyTime } from '../support/any-time.ts';
import { type CliOptions, cli, coldCli, scratchFolder, startCli } from '../support/cli.ts';
import { type ModelServerOptions, startModelServer } from '../support/model-server.ts';
import { freePort, hasRedis, startRedis } from './redis-server.ts';

const SMALL = ['--task', 'small_refund', '--strategy', 'single', '--faults', 'fail_before', '--json'];

// While the file `hold` exists, the second call of a trial announces itself and never returns.
const HELD_SUITE = `
import { existsSync, writeFileSync } from 'node:fs';
const call = { tool_calls: [{ function: { name: 'save', arguments: '{}' } }] };
export default {
  name: 'held',
  model: 'sim:twice',
  tasks: [{ id: 'save', prompt: 'Save twice.', done: ({ after }) => after.saved === 2 }],
  simulated: { twice: ({ messages }) => (messages.filter(({ role }) => role === 'tool').length < 2 ? call : 'Saved.') },
  world() {
    const state = { saved: 0 };
    return {
      tools: [{ name: 'save', inputSchema: { type: 'object' } }],
      snapshot: () => ({ ...state }),
      async call() {
        if (++state.saved === 2 && process.env.HOLD) {
          writeFileSync('held', '');
          while (existsSync('hold')) await new Promise((resolve) => setTimeout(resolve, 20));
        }
        return { content: [{ type: 'text', text: 'saved' }] };
      },
    };
  },
};`;
const HELD = ['run', '--strategy', 'single', '--faults', 'fail_before', '--name', 'c', '--json'];

const until = (check: () => unknown) => vi.waitUntil(check, { timeout: 60_000, interval: 25 });

function start(args: string[], options: CliOptions) {
  const { child, finished } = startCli(args, options);
  let stderr = '';
  child.stderr?.on('data', (text) => {
    stderr += text;
  });
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await finished;
  });
  return { child, finished, says: (text: string) => until(() => stderr.includes(text)) };
}

async function redisFor(password = '') {
  const server = await startRedis({ password });
  const client = new Redis(server.url).on('error', () => {});
  onTestFinished(async () => {
    client.disconnect();
    await server.stop();
  });
  return { ...server, client, flag: ['--redis', server.url] };
}

async function modelFor(options: ModelServerOptions = {}) {
  const server = await startModelServer(shop as never, { repeatable: true, ...options });
  onTestFinished(() => server.close());
  return { server, flags: ['--model', 'careless', '--base-url', server.url] };
}

async function heldCampaign<Run>(begin: (args: string[], options: CliOptions) => Run) {
  const cwd = scratchFolder({ 'faultsieve.config.mjs': HELD_SUITE, hold: '' });
  const redis = await redisFor();
  const worker = start(['worker', ...redis.flag], { cwd, env: { HOLD: '1' } });
  const unbroken = (await cli([...HELD, '--db', 'local.db', '--out-dir', 'local'], { cwd })).json;
  expect(unbroken.findings.length).toBeGreaterThan(0);
  const run = begin([...HELD, ...redis.flag], { cwd });
  await until(() => existsSync(join(cwd, 'held')));
  return { cwd, redis, worker, run, unbroken: atAnyTime(unbroken) };
}

describe('with a redis-server', () => {
  beforeEach(({ skip }) => {
    if (hasRedis) return;
    if (process.env.FAULTSIEVE_REQUIRE_ALL === '1') throw new Error('These tests need redis-server on the PATH.');
    skip('redis-server is not installed');
  });

  it('gives the report of a local run, and keeps keys and passwords to itself', async () => {
    const [cwd, key, password] = [scratchFolder(), 'sk-test-key-0123456789', 'pass/word@0123'];
    const [redis, { server, flags }] = await Promise.all([redisFor(password), modelFor({ latencyMs: 2 })]);
    const monitor = await redis.client.monitor();
    onTestFinished(() => monitor.disconnect());
    let traffic = '';
    monitor.on('monitor', (_time, words) => {
      traffic += words.join(' ');
    });
    const args = ['run', ...SMALL, ...flags, '--name', 'c', '--concurrency', '2'];
    const run = start([...args, ...redis.flag], { cwd, env: { OPENAI_API_KEY: key } });
    await run.says('Waiting for a worker');

    const [id] = await redis.client.smembers('{faultsieve}:offers');
    const { gateway } = JSON.parse((await redis.client.get(`{faultsieve}:offer:${id}`)) ?? '');
    expect(gateway).toMatch(/^http:\/\/127\.0\.0\.1:/);
    for (const authorization of ['', `Bearer ${'0'.repeat(64)}`]) {
      const response = await fetch(`${gateway}/ask`, { method: 'POST', body: '{}', headers: { authorization } });
      expect(response.status).toBe(401);
    }

    const workers = [1, 2].map(() => start(['worker', ...redis.flag], { cwd }));
    const queued = await run.finished;
    expect(queued.code).toBe(0);
    expect(queued.json.usage.modelCalls).toBe(server.replies);
    expect(server.peakInFlight).toBeLessThanOrEqual(2);
    expect(server.received[0]?.headers.authorization).toBe(`Bearer ${key}`);
    expect(queued.json).toEqual(atAnyTime((await cli([...args, '--db', 'local.db'], { cwd })).json));
    expect(queued.json.usage.sharedCalls).toBeGreaterThan(0);

    await until(async () => (await redis.client.dbsize()) === 0);
    for (const { child } of workers) child.kill('SIGINT');
    const ended = await Promise.all(workers.map(({ finished }) => finished));
    expect(ended.map(({ code }) => code)).toEqual([130, 130]);
    expect(traffic).toContain('small_refund');
    expect(traffic).not.toContain(key);
    const stored = readdirSync(join(cwd, 'db')).map((file) => readFileSync(join(cwd, 'db', file), 'latin1'));
    for (const text of [...stored, queued.stdout, ...[queued, ...ended].map(({ stderr }) => stderr)]) {
      expect(text).not.toMatch(/word(@|%40)0123/);
    }
  });

  it('serves campaign after campaign, and passes on a cap, a spent quota and a refused key', async () => {
    const cwd = scratchFolder();
    let refusal: { status: number; body: unknown } | undefined;
    const [redis, { server, flags }] = await Promise.all([redisFor(), modelFor({ intercept: () => refusal })]);
    await start(['worker', ...redis.flag, '--concurrency', '200'], { cwd }).says('Waiting for campaigns');

    const wide = ['--task', 'small_refund', '--strategy', 'single', '--json', '--budget-calls', '200'];
    const capped = await cli(['run', ...wide, ...flags, ...redis.flag], { cwd });
    expect([capped.code, capped.json.status]).toEqual([3, 'stopped']);
    expect(server.replies).toBeLessThanOrEqual(200);
    expect(capped.json.findings.map(({ status }: { status: string }) => status)).toContain('confirmed');

    refusal = { status: 429, body: { error: { code: 'insufficient_quota', message: 'No credit.' } } };
    const paused = await cli(['run', ...SMALL, ...flags, ...redis.flag, '--name', 'q'], { cwd });
    expect([paused.code, paused.json.status, paused.json.errors.trials]).toEqual([3, 'paused', 0]);

    refusal = { status: 401, body: { error: { message: 'Wrong key.' } } };
    const refused = await cli(['run', ...SMALL, ...flags, ...redis.flag], { cwd });
    expect(refused.code).toBe(2);
    expect(refused.stderr).toMatch(/faultsieve: .*Wrong key/);

    refusal = undefined;
    const resumed = await cli(['resume', 'q', '--json', ...redis.flag], { cwd });
    expect([resumed.code, resumed.json.status]).toEqual([0, 'complete']);
    expect(resumed.stderr).toContain('joined');
  });

  it('runs the cells of a batch', async () => {
    const cwd = scratchFolder({
      'faultsieve.config.mjs': HELD_SUITE,
      'g.yaml': 'faults: fail_before\nstrategy: single\nseeds: 1-2',
    });
    const redis = await redisFor();
    const worker = start(['worker', ...redis.flag], { cwd });
    const { code, json } = await cli(['batch', 'g.yaml', '--json', ...redis.flag], { cwd });
    expect([code, json.status]).toEqual([0, 'complete']);
    await worker.says(`Done with g.sim-twice.default.s2. Trials run here: ${json.cells[1].usage.trials}.`);
  });

  it('refuses a worker whose suite differs, and cleans up on Ctrl-C', async () => {
    const cwd = scratchFolder({ 'a.mjs': HELD_SUITE, 'b.mjs': HELD_SUITE.replace('Save twice.', 'Save.') });
    const redis = await redisFor();
    const run = start([...HELD, '--suite', 'a.mjs', ...redis.flag], { cwd });
    const worker = await coldCli(['worker', '--suite', 'b.mjs', ...redis.flag], { cwd });
    expect(worker.code).toBe(2);
    expect(worker.stderr).toMatch(/refused this worker: its suite .* differs/);
    await run.says('Refused the worker');
    run.child.kill('SIGINT');
    const { code, json } = await run.finished;
    expect([code, json.usage.trials]).toEqual([130, 0]);
    expect(await redis.client.keys('*')).toEqual([]);
  });

  it.each([
    ['SIGKILL', 'Lost the worker'],
    ['SIGINT', 'left'],
  ] as const)('loses nothing to a worker that gets %s in mid-trial', async (signal, notice) => {
    const { cwd, redis, worker, run, unbroken } = await heldCampaign(cli);
    worker.child.kill(signal);
    start(['worker', ...redis.flag], { cwd });
    const { stderr, json } = await run;
    expect(stderr).toContain(notice);
    expect(json).toEqual(unbroken);
  });

  it('queues the trials again when Redis restarts empty', async () => {
    const { cwd, redis, worker, run, unbroken } = await heldCampaign(cli);
    worker.child.kill('SIGKILL');
    await redis.stop();
    onTestFinished((await startRedis({ port: redis.port })).stop);
    start(['worker', ...redis.flag], { cwd });
    expect((await run).json).toEqual(unbroken);
  });

  it("resumes after the coordinator is killed, and sweeps away the dead one's queue", async () => {
    const { cwd, redis, run, unbroken } = await heldCampaign(start);
    const [id] = await redis.client.smembers('{faultsieve}:offers');
    run.child.kill('SIGKILL');
    await run.finished;
    // As its expiry would, some seconds later.
    await redis.client.del(`{faultsieve}:offer:${id}`);
    start(['worker', ...redis.flag], { cwd });
    rmSync(join(cwd, 'hold'));
    expect((await cli(['resume', 'c', '--json', ...redis.flag], { cwd })).json).toEqual(unbroken);
    await until(async () => (await redis.client.dbsize()) === 0);
  });

  it('gives up on a Redis that connects and then takes nothing', async () => {
    const redis = await redisFor();
    await redis.client.call('CLIENT', 'PAUSE', '600000', 'WRITE');
    const { code, stderr } = await coldCli(['run', ...redis.flag], { cwd: scratchFolder() });
    expect(code).toBe(2);
    expect(stderr).toContain('no answer within 5 s');
  });

  it('says that a password is wrong without showing it', async () => {
    const { port } = await redisFor('right-one');
    const { code, stderr } = await coldCli(['worker', '--redis', `redis://:not-this-one@127.0.0.1:${port}`], {
      cwd: scratchFolder(),
    });
    expect(code).toBe(2);
    expect(stderr).toContain('WRONGPASS');
    expect(stderr).not.toContain('not-this-one');
  });
});

describe('without a redis-server', () => {
  it.each(['run', 'worker'])('%s ends with exit 2 and stores nothing', async (command) => {
    const [cwd, port] = [scratchFolder(), await freePort()];
    const { code, stderr } = await coldCli([command, '--redis', `redis://me:secret@127.0.0.1:${port}`], { cwd });
    expect(code).toBe(2);
    expect(stderr).toContain(`Cannot reach Redis at redis://127.0.0.1:${port}`);
    expect(stderr).not.toContain('secret');
    expect(readdirSync(cwd)).toEqual([]);
  });

  it('needs the optional packages only for --redis', async () => {
    const cwd = scratchFolder({
      'absent.mjs': `export const resolve = (name, context, next) => next(/^(bullmq|ioredis)$/.test(name) ? name + '-absent' : name, context);`,
    });
    writeFileSync(join(cwd, 'hook.mjs'), `(await import('node:module')).register('./absent.mjs', import.meta.url);`);
    const options = { cwd, env: { NODE_OPTIONS: '--import ./hook.mjs' } };
    const queued = await cli(['run', '--redis', `redis://127.0.0.1:${await freePort()}`], options);
    expect(queued.code).toBe(2);
    expect(queued.stderr).toContain('npm install bullmq ioredis');
    expect((await cli(['run', ...SMALL], options)).code).toBe(0);
  });
});
