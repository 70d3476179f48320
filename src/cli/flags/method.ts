import { expandKinds } from '../../fault/catalogue.ts';
import { DEFAULT_METHOD, type Method } from '../../record/settings.ts';
import { strategyNamed } from '../../search/catalogue.ts';
import type { Suite } from '../../suite/suite.ts';
import { taskNamed } from '../../suite/validate.ts';
import type { Args } from '../command.ts';
import { amountFlag, countFlag, listFlag, repeatedFlag, switchFlag } from './values.ts';

export const MAX_TEMPERATURE = 2;
export const MAX_FRESH_TRIALS = 10_000;
const MAX_SEARCH_TRIALS = 1_000_000;

export const trialFlags = {
  seed: countFlag('seed', 'Seeds the random plans and the simulated models [default: 1]', 0),
  'retry-limit': countFlag('retry-limit', 'A call that fails this often is a retry storm [default: 4]', 1, 1000),
};

export const temperatureFlag = {
  temperature: amountFlag('temperature', 'The temperature of the trials [default: 0]', 0, MAX_TEMPERATURE),
};

export const confirmFlags = {
  'confirm-trials': countFlag('confirm-trials', 'Fresh trials for each minimal plan [default: 5]', 1, MAX_FRESH_TRIALS),
  'confirm-temperature': amountFlag('confirm-temperature', 'Their temperature [default: 0.7]', 0, MAX_TEMPERATURE),
};

export const methodFlags = {
  task: repeatedFlag('A task to search; may be repeated [default: all]'),
  strategy: listFlag(
    'strategy',
    'Of single, retry, random2, random3, guided, exhaustive [default: single,retry,random2,guided]',
  ),
  faults: listFlag('faults', 'Fault kinds, or the groups core and all [default: all]'),
  pairs: countFlag('pairs', 'Plans that random2 or random3 draws [default: 150]', 0, MAX_SEARCH_TRIALS),
  'guided-trials': countFlag(
    'guided-trials',
    'Trials of guided search for each task [default: 200]',
    0,
    MAX_SEARCH_TRIALS,
  ),
  depth: countFlag('depth', 'Most faults in a plan [default: 3 for guided, 2 for exhaustive]', 1, 10),
  ...temperatureFlag,
  ...confirmFlags,
  ...trialFlags,
  'no-share': switchFlag('Ask the model for every turn of every trial'),
};

export function methodFrom(args: Partial<Args<typeof methodFlags>>, suite: Suite): Method {
  const method: Method = {
    tasks: (args.task?.map((id) => taskNamed(suite, id)) ?? suite.tasks).map(({ id }) => id),
    strategies: args.strategy?.map((name) => strategyNamed(name).name) ?? DEFAULT_METHOD.strategies,
    faults: args.faults ?? DEFAULT_METHOD.faults,
    pairs: args.pairs ?? DEFAULT_METHOD.pairs,
    guidedTrials: args['guided-trials'] ?? DEFAULT_METHOD.guidedTrials,
    depth: args.depth ?? DEFAULT_METHOD.depth,
    seed: args.seed ?? DEFAULT_METHOD.seed,
    temperature: args.temperature ?? DEFAULT_METHOD.temperature,
    confirmTrials: args['confirm-trials'] ?? DEFAULT_METHOD.confirmTrials,
    confirmTemperature: args['confirm-temperature'] ?? DEFAULT_METHOD.confirmTemperature,
    retryLimit: args['retry-limit'] ?? DEFAULT_METHOD.retryLimit,
    share: args['no-share'] !== true,
    startPlan: null,
  };
  // Refuses an unknown kind now, before the baseline is paid for.
  expandKinds(method.faults);
  return method;
}
