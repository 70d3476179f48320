import { unknownChoice } from '../record/errors.ts';
import { exhaustive } from './exhaustive.ts';
import { guided } from './guided.ts';
import { random2, random3 } from './random.ts';
import { retry } from './retry.ts';
import { single } from './single.ts';
import type { Strategy } from './strategy.ts';

export const STRATEGIES: readonly Strategy[] = [single, retry, random2, random3, guided, exhaustive];

export function strategyNamed(name: string): Strategy {
  const strategy = STRATEGIES.find((candidate) => candidate.name === name);
  if (strategy !== undefined) return strategy;
  throw unknownChoice(
    'strategy',
    name,
    STRATEGIES.map((candidate) => candidate.name),
  );
}
