import { textFlag } from './values.ts';

export const queueFlags = {
  redis: textFlag('Have `faultsieve worker` processes run the trials, through the Redis at this URL'),
  gateway: textFlag('HOST[:PORT] of this machine at which workers put their model requests [default: 127.0.0.1]'),
};
