import fc from 'fast-check';
import { ddmin } from '../../src/shrink/ddmin.ts';
import type { Method, Tosses } from './coins.ts';

/** A plan counts as failing when `needed` of up to `trials` trials fail. */
export interface Vote {
  needed: number;
  trials: number;
}

/** Stops as soon as the outcome is certain, so that no rival pays for a trial it does not need. */
async function failsBy({ needed, trials }: Vote, tosses: Tosses, subset: readonly number[]): Promise<boolean> {
  let failed = 0;
  for (let left = trials; failed < needed && failed + left >= needed; left--) {
    if ((await tosses.trial(subset)) === 'fail') failed++;
  }
  return failed >= needed;
}

// Both rivals are told for free that the start fails; shrinkUnderNoise pays to find that out.

export function plainDdmin(vote: Vote): Method {
  return (tosses) => ddmin(tosses.items, (subset) => failsBy(vote, tosses, subset));
}

export function fastCheck(vote: Vote): Method {
  return async (tosses) => {
    const items = [...tosses.items];
    const holds = async (subset: number[]): Promise<boolean> =>
      subset.length < items.length && !(await failsBy(vote, tosses, subset));
    const run = await fc.check(fc.asyncProperty(fc.subarray(items), holds), { examples: [[items]], numRuns: 1 });
    return run.counterexample?.[0] ?? null;
  };
}
