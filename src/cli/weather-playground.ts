import { WEATHER_ROUTE } from '../../tasks/weather/route.ts';
import { Budget } from '../campaign/budget.ts';
import type { Playground } from '../server/playground.ts';
import type { Args } from './command.ts';
import { limitFlags, limitsFrom } from './flags/limits.ts';
import { methodFrom, temperatureFlag, trialFlags } from './flags/method.ts';
import { subjectFlags } from './flags/subject.ts';
import { providerFor, resolveSubject } from './subject.ts';

/** Shorter than a campaign's, since a visitor is waiting. */
const BACKOFF = { firstMs: 100, longestMs: 2000 };

export const playgroundFlags = {
  model: subjectFlags.model,
  'base-url': subjectFlags['base-url'],
  api: subjectFlags.api,
  ...temperatureFlag,
  seed: trialFlags.seed,
  ...limitFlags,
};

export async function weatherPlayground(args: Partial<Args<typeof playgroundFlags>>): Promise<Playground> {
  const { loaded, subject } = await resolveSubject({ ...args, suite: 'weather' });
  const limits = limitsFrom(args);
  return {
    route: WEATHER_ROUTE,
    loaded,
    settings: { subject, method: methodFrom(args, loaded.suite), limits, gate: { failOn: null, strict: false } },
    provider: await providerFor(subject, loaded.suite, limits, undefined, BACKOFF),
    budget: new Budget(limits, { calls: 0, inputTokens: 0, outputTokens: 0 }),
  };
}
