import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { Store } from '../../src/store/store.ts';
import { largeCampaign } from '../html/large-campaign.ts';
import { cli, scratchFolder, startCli } from '../support/cli.ts';
import { API, QUESTION, serving } from './rig.ts';

test('serve starts without a store, under a prefix, and shows what is run later', async () => {
  const cwd = scratchFolder();
  const { child, finished } = startCli(['serve', '--port', '0'], { cwd, env: { PATH_PREFIX: '/lab/' } });
  onTestFinished(() => void child.kill());
  const url = String(await once(child.stdout, 'data')).trim();
  const page = async (path) => (await fetch(url + path)).text();
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/lab\/$/);
  expect(await page('')).toContain('No campaigns yet');
  expect(readdirSync(cwd)).toEqual([]);
  const post = { method: 'POST', body: JSON.stringify(QUESTION) };
  expect((await fetch(url + API, post)).status).toBe(200);
  expect((await fetch(new URL(`/${API}`, url), post)).status).toBe(404);
  expect((await fetch(url.slice(0, -1))).status).toBe(200);

  const run = await cli(['run', '--suite', 'weather', '--strategy', 'single', '--name', 'w', '--json'], { cwd });
  expect(await page('')).toContain('href="/lab/campaigns/w"');
  expect(await page('campaigns/w')).toContain(`id="finding-${run.json.findings[0].id}"`);
  expect(JSON.parse(await page('campaigns/w/report.json'))).toEqual(run.json);
  expect(await page('campaigns/w/report.html')).toBe(readFileSync(join(cwd, 'reports/w/report.html'), 'utf8'));

  const arms = ['--arm', 'plain:system=plain', '--arm', 'explicit:system=explicit'];
  await cli(['compare', '--suite', 'weather', ...arms, '--trials', '5', '--name', 'c'], { cwd });
  expect(await page('campaigns/c')).toContain('class="forest"');
  expect(await page('campaigns/c/report.html')).toBe(readFileSync(join(cwd, 'reports/c/comparison.html'), 'utf8'));

  const second = await cli(['serve', '--port', new URL(url).port], { cwd });
  expect([second.code, second.stderr]).toEqual([2, expect.stringContaining('Choose another with --port')]);
  child.kill('SIGINT');
  expect((await finished).code).toBe(130);
});

test('pages are read while another connection holds the write lock', async () => {
  const { get, storePath } = await serving();
  const store = new Store(storePath, { create: true });
  largeCampaign(store, { trials: 40, findings: 1, tasks: 1, calls: 2, text: 'text' });
  store.close();
  const writer = new Database(storePath).exec('BEGIN IMMEDIATE');
  onTestFinished(() => void writer.close());
  for (const path of ['', 'campaigns/large', 'campaigns/large/report.csv']) expect((await get(path)).status).toBe(200);
  expect(await (await get('api/campaigns/large')).json()).toMatchObject({ status: 'complete', trials: 40 });
  for (const path of ['campaigns/other', 'campaigns/large/report.constructor'])
    expect((await get(path)).status).toBe(404);
});

test('an unknown name stays text on the error page, and makes no store', async () => {
  const { get, storePath } = await serving();
  const response = await get(`campaigns/${encodeURIComponent('<img src=x>')}`, { accept: 'text/html' });
  expect([response.status, await response.text()]).toEqual([404, expect.stringContaining('&lt;img src=x&gt;')]);
  expect(response.headers.get('x-frame-options')).toBe('DENY');
  expect(existsSync(storePath)).toBe(false);
});

test('a file that is no store is left alone, and named only in the log', async () => {
  const { get, storePath, logged } = await serving();
  writeFileSync(storePath, 'notes');
  const response = await get('');
  expect([response.status, await response.text()]).toEqual([500, expect.not.stringContaining(storePath)]);
  expect(logged.join()).toContain(storePath);
  expect(readFileSync(storePath, 'utf8')).toBe('notes');
});
