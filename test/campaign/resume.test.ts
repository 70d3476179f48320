import { execFile } from 'node:child_process';
import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, it, onTestFinished } from 'vitest';
import { BIN, cli } from '../support/cli.ts';
import { resultsOf } from '../support/results.ts';
import { servedDesk } from './served-desk.ts';

const CONCURRENCY = 8;

describe('a broken campaign resumes to the results of an unbroken one', () => {
  async function afterUnbroken() {
    const desk = await servedDesk();
    const { json } = await desk.run('unbroken');
    const calls = desk.server.requests;
    expect(json.findings.length).toBeGreaterThan(0);
    async function expectSameOnResume(repaid) {
      desk.control.trouble = () => undefined;
      expect(resultsOf((await desk.resume('broken')).json)).toEqual(resultsOf(json));
      expect(desk.server.replies).toBeLessThanOrEqual(2 * calls + repaid);
    }
    return { ...desk, calls, expectSameOnResume };
  }

  it('after kill -9, Ctrl-C and a spent quota', async () => {
    const { start, runWords, resume, control, calls, expectSameOnResume } = await afterUnbroken();
    const signalled = (words, share, signal) => {
      const { child, finished } = start(words);
      control.trouble = ({ index }) => (index >= calls * (1 + share) && child.kill(signal) ? 'handled' : undefined);
      return finished;
    };
    expect((await signalled(runWords('broken'), 0.1, 'SIGKILL')).code).toBeNull();
    const interrupted = await signalled(['resume', 'broken', '--json'], 0.4, 'SIGINT');
    expect([interrupted.code, interrupted.json.status]).toEqual([130, 'stopped']);

    const spent = { status: 429, body: { error: { code: 'insufficient_quota', message: 'No credit.' } } };
    control.trouble = ({ index }) => (index >= calls * 1.8 ? spent : undefined);
    const paused = await resume('broken');
    expect([paused.code, paused.json.status]).toEqual([3, 'paused']);
    expect(paused.stderr).toContain('faultsieve resume broken');
    await expectSameOnResume(2 * CONCURRENCY);
  });

  it.skipIf(process.platform === 'win32')('after a full disk', async () => {
    const { cwd, runWords, server, calls, expectSameOnResume } = await afterUnbroken();
    // A limit on the size of files fails writes as a full disk does, and needs no mount.
    const limited = ['-c', 'ulimit -f 1200 && exec "$@"', 'sh', process.execPath, BIN, ...runWords('broken')];
    const failed = await promisify(execFile)('sh', limited, { cwd }).catch((error) => error);
    expect(failed.code).toBe(2);
    expect(failed.stderr).toMatch(/faultsieve resume broken[\s\S]*Cannot write to the store.*free some space/);
    expect(server.requests).toBeGreaterThan(calls);
    await expectSameOnResume(CONCURRENCY);
  });
});

it('pauses when every trial is spoiled, and runs them again on resume', async () => {
  const { run, resume, control } = await servedDesk();
  const overflow = { status: 400, body: { error: { code: 'context_length_exceeded' } } };
  control.trouble = ({ index }) => (index >= 10 ? overflow : undefined);
  const paused = await run('broken');
  expect([paused.code, paused.json.status]).toEqual([3, 'paused']);
  // Trials that stay spoiled do not keep a resume from reaching the others.
  expect((await resume('broken')).json.usage.trials).toBeGreaterThan(paused.json.usage.trials);
  control.trouble = () => undefined;
  expect((await resume('broken')).json).toMatchObject({ status: 'complete', errors: { trials: 0 } });
});

it.skipIf(process.platform === 'win32')('ends with the cause when its working folder is deleted under it', async () => {
  const { cwd, start, runWords, control } = await servedDesk();
  control.trouble = ({ index }) => (index === 10 ? rmSync(cwd, { recursive: true }) : undefined);
  const { child, finished } = start(runWords('homeless', '--strategy', 'single'));
  onTestFinished(() => void child.kill('SIGKILL'));
  const { code, stderr } = await finished;
  expect(code).toBe(2);
  expect(stderr).toContain('the working folder has been deleted');
});

describe('a resume is refused', () => {
  it('while another process has the campaign, and with another model or a changed suite', async () => {
    const { start, runWords, resume, control, server, cwd } = await servedDesk();
    control.trouble = () => 'handled';
    const { child, finished } = start(runWords('a'));
    await expect.poll(() => server.requests, { timeout: 60_000 }).toBe(1);
    const second = await resume('a');
    child.kill('SIGKILL');
    await finished;
    const otherModel = await resume('a', '--model', 'other');
    appendFileSync(join(cwd, 'desk.mjs'), 'export const changed = true;\n');
    const otherSuite = await resume('a');

    expect([second.code, otherModel.code, otherSuite.code, server.requests]).toEqual([2, 2, 2, 1]);
    expect(second.stderr).toContain('running in another process');
    expect(otherModel.stderr).toContain('began with the model blind');
    expect(otherSuite.stderr).toContain('has changed');
  });
});

it('lets campaigns share a new store at once, with the same results at any concurrency', async () => {
  const { run, cwd, server } = await servedDesk();
  const runs = await Promise.all(['1', '8', '64'].map((width) => run(`c${width}`, '--concurrency', width)));
  for (const { json } of runs) expect(resultsOf(json)).toEqual(resultsOf(runs[0].json));
  expect(3 * runs[0].json.usage.modelCalls).toBe(server.requests);
  expect((await cli(['list'], { cwd })).stdout.match(/complete/g)).toHaveLength(3);
});

it('a resume leaves no error behind, though the search then takes another way', async () => {
  const { run, resume, control } = await servedDesk();
  const refused = { status: 400, body: { error: { message: 'Not now.' } } };
  control.trouble = ({ index }) => (index % 9 === 8 ? refused : undefined);
  const broken = await run('spoiled', '--strategy', 'guided', '--guided-trials', '30', '--concurrency', '1');
  expect(broken.json.errors.trials).toBeGreaterThan(0);
  control.trouble = () => undefined;
  expect((await resume('spoiled')).json.errors.trials).toBe(0);
});
