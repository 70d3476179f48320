import type { Provider } from '../model/provider.ts';
import type { Limits, Subject } from '../record/settings.ts';
import type { Suite } from '../suite/suite.ts';
import { providerFor } from './subject.ts';

/** Subjects at one endpoint get one provider, so that --concurrency and --rpm hold for them together. */
export function sharedProviders(
  limits: Limits,
): (subject: Subject, suite: Suite, keyVariable?: string) => Promise<Provider> {
  const known = new Map<string, Promise<Provider>>();
  return (subject, suite, keyVariable) => {
    if (subject.baseUrl === null) return providerFor(subject, suite, limits);
    const key = JSON.stringify([subject.baseUrl, keyVariable]);
    const provider = known.get(key) ?? providerFor(subject, suite, limits, keyVariable);
    known.set(key, provider);
    return provider;
  };
}
