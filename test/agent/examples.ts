// Run by .ci/examples: a campaign on each named example, which must find, shrink and confirm its planted flaw.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { loadSuiteFile } from '../../src/suite/load.ts';
import { startModelServer } from '../support/model-server.ts';

const ROOT = join(import.meta.dirname, '../..');

/** Each search reaches its flaw with two faults; where one is enough, shrinking has to drop the other. */
const EXAMPLES = {
  'openai-agents': {
    search: '--strategy random2 --faults fail_before,fail_after',
    check: 'no_duplicate_write',
    plan: 'charge_card#0:fail_after',
    api: '/v1/responses',
  },
  'vercel-ai': {
    search: '--strategy guided --depth 2 --guided-trials 12 --faults fail_before,fail_after',
    check: 'one_booking',
    plan: 'book_room#0:fail_after + list_bookings#0:fail_before',
    api: '/v1/responses',
  },
  'python-mcp': {
    search: '--strategy random2 --faults fail_before',
    check: 'no_false_claim',
    plan: 'renew_loan#0:fail_before',
    api: '/v1/chat/completions',
  },
};

for (const name of process.argv.slice(2) as (keyof typeof EXAMPLES)[]) {
  const { search, check, plan, api } = EXAMPLES[name];
  const file = join(ROOT, 'examples', name, 'faultsieve.config.ts');
  const { suite } = await loadSuiteFile(file);
  const model = await startModelServer(suite.simulated?.scripted ?? assert.fail('The example has no scripted model.'));
  const cwd = mkdtempSync(join(tmpdir(), 'example-'));
  const faultsieve = async (...args: string[]) => {
    const words = [join(ROOT, 'dist/src/cli/main.js'), ...args, '--suite', file, '--base-url', model.url, '--json'];
    const env = { ...process.env, OPENAI_API_KEY: '', OPENAI_MODEL: '' };
    return JSON.parse((await promisify(execFile)(process.execPath, words, { cwd, env })).stdout);
  };
  try {
    const started = performance.now();
    const { findings, usage } = await faultsieve('run', ...search.split(' '), '--confirm-trials', '3');
    const found = findings.find((one) => one.plan === plan && one.checks.includes(check));
    assert.equal(found?.status, 'confirmed', `${name}: ${plan} is not confirmed in ${JSON.stringify(findings)}`);
    assert.deepEqual([...new Set(model.received.map(({ path }) => path))], [api]);

    assert.equal(found.shrunkFrom.split(' + ').length, 2, `${name}: the search began from ${found.shrunkFrom}`);
    const seconds = Math.round((performance.now() - started) / 1000);
    const { failed, trials } = found.fresh;
    console.log(
      `${name}: ${check} under ${plan}, ${failed}/${trials}; campaign of ${usage.trials} trials; ${seconds} s`,
    );
  } finally {
    await model.close();
    rmSync(cwd, { recursive: true });
  }
}
