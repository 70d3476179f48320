import type { Cell } from '../../campaign/batch/cells.ts';
import { UsageError } from '../../record/errors.ts';
import type { Store } from '../../store/store.ts';
import { fingerprintOf } from '../../suite/fingerprint.ts';
import type { ExitCode } from '../exit.ts';
import { limitsFrom } from '../flags/limits.ts';
import { loadSuite, suiteReference } from '../suites.ts';
import type { FileArgs } from './flag-values.ts';
import { type BatchArgs, runBatch } from './run.ts';

/** Continues a batch from its stored cells. Limits and the gate, where given anew, apply to every cell. */
export async function resumeBatch(
  store: Store,
  stored: readonly Cell[],
  args: FileArgs & BatchArgs & { name: string },
): Promise<ExitCode> {
  const { name } = args;
  const { subject } = (stored[0] as Cell).settings;
  const refuse = (why: string): UsageError => new UsageError(`Cannot resume the batch ${name}: ${why}`);
  if (args.model !== undefined || args['base-url'] !== undefined) {
    throw refuse('--model and --base-url are for a single cell. `faultsieve list` shows their names.');
  }
  const suite = args.suite === undefined ? subject.suite : suiteReference(args.suite);
  const loaded = await loadSuite(suite);
  if (fingerprintOf(loaded.suite) !== subject.suiteDigest) {
    throw refuse(`the suite ${suite} has changed since it began. Restore the suite, or start a new batch.`);
  }
  const cells = stored.map(({ name: cell, membership, settings }) => ({
    name: cell,
    membership: { ...membership, outDir: args['out-dir'] ?? membership.outDir },
    settings: {
      ...settings,
      subject: { ...settings.subject, suite },
      limits: limitsFrom(args, settings.limits),
      gate: { failOn: args['fail-on'] ?? settings.gate.failOn, strict: args.strict ?? settings.gate.strict },
    },
  }));
  return runBatch(store, { name, loaded, cells }, args);
}
