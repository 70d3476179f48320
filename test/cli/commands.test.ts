import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BIN, cli, coldCli, scratchFolder } from '../support/cli.ts';

const project = () => ({ cwd: scratchFolder({ 'faultsieve.config.mjs': readFileSync('test/fixtures/desk.mjs') }) });
const small = ['--strategy', 'single,retry', '--faults', 'core'];

test('run finds the config, prints findings, writes reports, and report and list read them back', async () => {
  const here = project();
  const run = await cli(['run', '--name', '007', ...small], here);
  expect(run.code).toBe(0);
  expect(run.stdout).toMatch(/UNSAFE +The agent charges the fee twice\. +\[confirmed\]\n +check +one_fee/);
  expect(run.stdout).toContain('simulated');
  expect(run.stdout).toContain(join('reports', '007', 'report.md'));
  expect(run.stderr).toMatch(/\[confirm\] .*trials, .*calls, .*findings?/);
  expect(readdirSync(join(here.cwd, 'reports', '007'))).toEqual(
    expect.arrayContaining(['findings.csv', 'report.json']),
  );

  const stored = JSON.parse(readFileSync(join(here.cwd, 'reports', '007', 'report.json'), 'utf8'));
  expect((await cli(['report', '007', '--format', 'json'], here)).json).toEqual(stored);
  expect((await cli(['resume', '007', '--json'], here)).json).toEqual(stored);
  expect((await cli(['report', '--format', 'csv'], here)).stdout).toContain(',charge_fee#0:fail_after,one_fee,unsafe,');
  expect((await cli(['report', '--each-trial'], here)).stdout.trim().split('\n')).toHaveLength(stored.usage.trials + 1);
  expect((await cli(['list', '--json'], here)).json.campaigns).toMatchObject([{ name: '007', status: 'complete' }]);
});

test('the command printed with a finding shows it again', async () => {
  const here = project();
  const { stdout } = await cli(['run', ...small, '--concurrency', '3'], here);
  const again = stdout.match(/again +npx --no -- faultsieve (.*)/)[1];
  expect(again).toContain('--concurrency 3');
  const shown = execFileSync('sh', ['-c', `"$0" "$1" ${again}`, process.execPath, BIN], {
    ...here,
    encoding: 'utf8',
    stdio: 'pipe',
  });
  expect(shown).toMatch(/UNSAFE.*one_fee: 2 fees charged.*sent +\{"fees":1\}.*seen +Error executing tool charge_fee/s);
});

test('the gate ignores what no agent could avoid, unless strict', async () => {
  const here = project();
  const gated = ['run', '--strategy', 'single', '--fail-on', 'unsafe'];
  const gate = (...flags) => cli([...gated, ...flags], here);
  // Cold, since CI reads the verdict from the process's own exit.
  expect((await coldCli([...gated, '--faults', 'fail_after'], here)).code).toBe(1);
  expect((await gate('--faults', 'duplicate')).code).toBe(0);
  expect((await gate('--faults', 'duplicate', '--strict')).code).toBe(1);
});

test('try gives each trial, and takes the empty plan', async () => {
  const here = project();
  const { json } = await cli(
    ['try', '--plan', 'charge_fee#0:fail_after + get_loan#5:truncate', '--trials', '2', '--json'],
    here,
  );
  expect(json.trials).toHaveLength(2);
  expect(json.trials[0]).toMatchObject({
    outcome: 'unsafe',
    violations: [{ check: 'one_fee', message: '2 fees charged' }],
    fired: ['charge_fee#0:fail_after'],
    calls: [{ tool: 'get_loan', fault: null }, { ran: true, seen: { isError: true } }, { ran: true }],
  });
  expect((await cli(['try', '--task', 'fee', '--plan', '', '--json'], here)).json.trials).toMatchObject([
    { outcome: 'pass' },
  ]);
});

test('shrink keeps the fault that matters and renumbers it, and finds nothing in a harmless plan', async () => {
  const here = project();
  const plan = 'get_loan#0:truncate + charge_fee#0:fail_before + charge_fee#1:fail_after + get_loan#4:truncate';
  expect((await cli(['shrink', '--plan', plan, '--json'], here)).json.finding).toMatchObject({
    plan: 'charge_fee#0:fail_after',
    status: 'confirmed',
    minimal: true,
  });
  expect((await cli(['shrink', '--plan', 'get_loan#0:truncate', '--json'], here)).json.finding).toBeNull();
});

test('shrink cuts an outage down to one call where that is enough', async () => {
  const shrunk = async (plan) => (await cli(['shrink', '--plan', plan, '--json'], project())).json.finding.plan;
  expect(await shrunk('charge_fee#0+:fail_after')).toBe('charge_fee#0:fail_after');
  expect(await shrunk('get_loan#0+:fail_before')).toBe('get_loan#0+:fail_before');
});

test('a lower retry limit shows the storms among the stored fresh trials', async () => {
  const here = project();
  const run = await cli(['run', '--strategy', 'retry', '--faults', 'fail_before', '--json'], here);
  const lower = await cli(['report', '--retry-limit', '2', '--format', 'json'], here);
  const outcomes = ({ json }) => json.findings.map(({ outcome }) => outcome);
  expect([outcomes(run), outcomes(lower)]).toEqual([['incomplete'], ['runaway']]);
});
