import { createHash } from 'node:crypto';
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus';
import { shuffle } from 'simple-statistics';

/** Gives the next number in [0, 1). */
export type Random = () => number;

/** The same numbers for the same seed, on every machine. */
export function seededRandom(seed: string): Random {
  // Hashing into the whole state makes seeds that differ in one character unrelated from the first number on.
  const digest = createHash('sha256').update(seed).digest();
  const generator = xoroshiro128plusFromState([0, 4, 8, 12].map((offset) => digest.readInt32LE(offset)));
  return () => uniformFloat64(generator);
}

/** A copy of `items` in a uniformly random order. */
export function shuffled<T>(items: readonly T[], random: Random): T[] {
  return shuffle([...items], random);
}
