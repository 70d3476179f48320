import { type ShrinkProblem, shrinkUnderNoise } from '../../src/shrink/noisy.ts';
import { seededRandom, shuffled } from '../../src/stats/random.ts';

/** A failure made of coin tosses. Items are named by role, 0 upwards, and each seed puts them in another order. */
export interface Coin {
  size: number;
  /** Each cause whose items are all present gets its own toss. */
  causes: { needs: number[]; rate: number }[];
  /** The rate of a plan that holds no cause. */
  background: number;
}

/** What a shrinker is given. It is told none of the rates. */
export type Tosses = Pick<ShrinkProblem<number>, 'items' | 'key' | 'trial'>;

/** Answers with the smallest plan, or null when it finds no failure to shrink. */
export type Method = (tosses: Tosses, seed: string) => Promise<readonly number[] | null>;

export function coin(size: number, needed: number, rate: number, background: number): Coin {
  return { size, causes: [{ needs: [...Array(needed).keys()], rate }], background };
}

export function tossesOf({ size, causes, background }: Coin, seed: string): Tosses {
  const random = seededRandom(seed);
  return {
    items: shuffled([...Array(size).keys()], random),
    key: (subset) => subset.join(),
    trial: async (subset) => {
      const held = causes.filter(({ needs }) => needs.every((item) => subset.includes(item)));
      const fails = held.length > 0 ? held.some(({ rate }) => random() < rate) : random() < background;
      return fails ? 'fail' : 'pass';
    },
  };
}

export function underNoise(expectSteady = false): Method {
  return async (tosses) => {
    const { best, reproduced } = await shrinkUnderNoise({ ...tosses, expectSteady });
    return reproduced ? best : null;
  };
}

export interface Score {
  /** The share of answers that are exactly one of the causes; without causes, that blame no item. */
  exact: number;
  meanTrials: number;
  /** The number of trials that 95% of the runs stayed within. */
  highTrials: number;
}

export async function score(method: Method, subject: Coin, runs: number, seed: string): Promise<Score> {
  const costs: number[] = [];
  let exact = 0;
  for (let run = 0; run < runs; run++) {
    const tosses = tossesOf(subject, `${seed}/${run}`);
    let trials = 0;
    const counted: Tosses['trial'] = (subset) => {
      trials++;
      return tosses.trial(subset);
    };
    if (isExact(await method({ ...tosses, trial: counted }, `${seed}/${run}/method`), subject)) exact++;
    costs.push(trials);
  }
  return {
    exact: exact / runs,
    meanTrials: costs.reduce((sum, cost) => sum + cost, 0) / runs,
    highTrials: costs.sort((a, b) => a - b)[Math.ceil(0.95 * runs) - 1] ?? 0,
  };
}

function isExact(answer: readonly number[] | null, { causes }: Coin): boolean {
  if (causes.length === 0) return answer === null || answer.length === 0;
  return causes.some(({ needs }) => needs.length === answer?.length && needs.every((item) => answer.includes(item)));
}
