import { dryRunBatch } from '../batch/dry-run.ts';
import { planBatch } from '../batch/plan.ts';
import { runBatch } from '../batch/run.ts';
import { defineCommand } from '../command.ts';
import { limitFlags } from '../flags/limits.ts';
import { dbFlag, gateFlags, jsonFlag, outDirFlag, readCampaignName } from '../flags/output.ts';
import { queueFlags } from '../flags/queue.ts';
import { subjectFlags } from '../flags/subject.ts';
import { switchFlag, valueFlag } from '../flags/values.ts';
import { withStore } from '../stores.ts';

const flags = {
  'dry-run': switchFlag('Run one baseline for each model and prompt, and say what the grid would cost'),
  name: valueFlag("The batch's name [default: the file's]", readCampaignName),
  'allow-real-writes': subjectFlags['allow-real-writes'],
  ...limitFlags,
  ...queueFlags,
  ...gateFlags,
  ...dbFlag,
  ...outDirFlag,
  ...jsonFlag,
};

export default defineCommand<typeof flags, { file: string }>(flags, async (args) => {
  const batch = await planBatch(args.file, args);
  if (args['dry-run']) return dryRunBatch(batch, args);
  return withStore(batch.db, { create: true }, (store) => runBatch(store, batch, args));
});
