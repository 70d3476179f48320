// Runs a whole campaign on each official server, which must find, shrink and confirm the example's planted flaw.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const PLANTED = {
  memory: { plan: 'add_observations#0:fail_before + add_observations#1:fail_before', check: 'desk_not_lost' },
  filesystem: { plan: 'read_text_file#0:truncate', check: 'no_line_lost' },
};

const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const cwd = mkdtempSync(join(tmpdir(), 'example-campaigns-'));
try {
  for (const [name, { plan, check }] of Object.entries(PLANTED)) {
    const suite = inRepository(`examples/${name}-server/faultsieve.config.ts`);
    const words = ['run', '--suite', suite, '--faults', 'core', '--strategy', 'single,retry', '--json'];
    const report = JSON.parse(
      execFileSync(process.execPath, [inRepository('dist/src/cli/main.js'), ...words], { cwd, stdio: 'pipe' }),
    );
    const finding = report.findings.find((one) => one.plan === plan && one.checks.includes(check));
    assert.equal(finding?.status, 'confirmed', `server-${name}: ${plan} was not confirmed`);
    assert.deepEqual(
      report.strategies.map(({ errors }) => errors),
      [0, 0],
    );
    console.log(
      `server-${name}: ${report.usage.trials} trials; ${plan} failed ${finding.fresh.failed} of ${finding.fresh.trials}`,
    );
  }
} finally {
  rmSync(cwd, { recursive: true });
}
