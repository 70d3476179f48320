import { DEFAULT_LIMITS } from '../../record/settings.ts';
import { hasSharedState } from '../../suite/shared-state.ts';
import { slotsFor } from '../../trial/executor.ts';
import { parseRedisUrl } from '../../trial/queue/redis-address.ts';
import { serveCampaigns } from '../../trial/queue/worker.ts';
import { defineCommand } from '../command.ts';
import { EXIT } from '../exit.ts';
import { subjectFlags } from '../flags/subject.ts';
import { countFlag, textFlag } from '../flags/values.ts';
import { interruptSignal } from '../interrupt.ts';
import { tell } from '../output.ts';
import { loadSuite, suiteReference } from '../suites.ts';

const flags = {
  redis: { ...textFlag('The Redis that `run --redis` queues its trials in'), demandOption: true as const },
  suite: subjectFlags.suite,
  concurrency: countFlag('concurrency', 'Trials at once [default: as many as `run` would have here]', 1, 1024),
};

export default defineCommand(flags, async (args) => {
  const redis = parseRedisUrl(args.redis);
  const loaded = await loadSuite(suiteReference(args.suite));
  const asked = hasSharedState(loaded.suite) ? undefined : args.concurrency;
  const slots = asked ?? slotsFor(loaded.suite, DEFAULT_LIMITS.concurrency);
  await serveCampaigns({ redis, loaded, slots, signal: interruptSignal(), tell });
  return EXIT.interrupted;
});
