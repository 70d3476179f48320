import type { Settings } from '../../record/settings.ts';
import { runAndReport } from '../campaign-run.ts';
import { defineCommand } from '../command.ts';
import { dryRun } from '../dry-run.ts';
import { EXIT } from '../exit.ts';
import { limitFlags, limitsFrom } from '../flags/limits.ts';
import { methodFlags, methodFrom } from '../flags/method.ts';
import { dbFlag, gateFlags, jsonFlag, nameFlag, outDirFlag } from '../flags/output.ts';
import { queueFlags } from '../flags/queue.ts';
import { subjectFlags } from '../flags/subject.ts';
import { switchFlag } from '../flags/values.ts';
import { makeFolder } from '../output.ts';
import { generatedName, withStore } from '../stores.ts';
import { providerFor, resolveSubject } from '../subject.ts';
import { withWorkers } from '../workers.ts';

const flags = {
  ...subjectFlags,
  ...methodFlags,
  ...limitFlags,
  ...queueFlags,
  'dry-run': switchFlag('Run the baseline only, and say what the search would cost'),
  ...gateFlags,
  ...nameFlag,
  ...dbFlag,
  ...outDirFlag,
  ...jsonFlag,
};

export default defineCommand(flags, async (args) => {
  const { loaded, subject } = await resolveSubject(args);
  const settings: Settings = {
    subject,
    method: methodFrom(args, loaded.suite),
    limits: limitsFrom(args),
    gate: { failOn: args['fail-on'] ?? null, strict: args.strict === true },
  };
  if (args['dry-run']) {
    await dryRun(loaded, settings, args.json === true);
    return EXIT.done;
  }
  const provider = await providerFor(subject, loaded.suite, settings.limits);
  // Better to learn now than after the campaign that its reports cannot be written.
  if (args['out-dir'] !== undefined) makeFolder(args['out-dir']);
  const name = args.name ?? generatedName(subject.suiteName);
  return withWorkers(args, { campaign: name, suite: loaded.suite }, (workers) =>
    withStore(args.db, { create: true }, (store) =>
      runAndReport({ campaign: store.create(name, settings), loaded, provider, ...workers }, args),
    ),
  );
});
