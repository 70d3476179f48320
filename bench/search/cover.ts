/** Items with weights, and sets of them by position. */
export interface Cover {
  weights: readonly number[];
  sets: readonly (readonly number[])[];
}

const ROUNDS = 400;

function sumOver(set: readonly number[], values: ArrayLike<number>): number {
  let sum = 0;
  for (const item of set) sum += values[item] as number;
  return sum;
}

/** The weight that `count` sets cover when each is chosen to add most. The best choice covers at least this. */
export function greedyCover({ weights, sets }: Cover, count: number): number {
  const left = [...weights];
  let covered = 0;
  for (let chosen = 0; chosen < count; chosen++) {
    const gains = sets.map((set) => sumOver(set, left));
    const gain = gains.reduce((most, each) => Math.max(most, each), 0);
    for (const item of sets[gains.indexOf(gain)] ?? []) left[item] = 0;
    covered += gain;
  }
  return covered;
}

/**
 * A weight that no `count` sets cover more than. Give each item a price of at most its weight: a choice then covers no
 * more than all the unpriced weight, plus the prices in the `count` dearest sets. That holds for any prices, so the
 * rounds only tighten it.
 */
export function coverBound({ weights, sets }: Cover, count: number): number {
  const prices = Float64Array.from(weights);
  let bound = Infinity;
  for (let round = 0; round < ROUNDS; round++) {
    const values = Float64Array.from(sets, (set) => sumOver(set, prices));
    const least = values.toSorted().at(-count) ?? 0;
    const dearest = [...values.keys()].filter((at) => (values[at] as number) > least);
    for (let at = 0; at < values.length && dearest.length < count; at++) if (values[at] === least) dearest.push(at);
    const unpriced = weights.reduce((sum, weight, item) => sum + weight - (prices[item] as number), 0);
    bound = Math.min(bound, unpriced + sumOver(dearest, values));

    const times = new Uint32Array(weights.length);
    for (const at of dearest) for (const item of sets[at] ?? []) times[item] = (times[item] as number) + 1;
    const step = 0.3 * 0.985 ** round;
    for (const [item, weight] of weights.entries()) {
      const excess = Math.min(10, (times[item] as number) - 1);
      prices[item] = Math.min(weight, (prices[item] as number) * Math.exp(-step * excess));
    }
  }
  return bound;
}
