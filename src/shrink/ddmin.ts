import { type Asking, answerAll } from './asking.ts';

/**
 * Zeller and Hildebrandt's delta debugging. Given `items` that fail, returns a failing subset, in their order, from
 * which no single item can be removed. The empty input is tried first, and no subset is asked about twice.
 */
export async function ddmin<T>(items: readonly T[], fails: (subset: readonly T[]) => Promise<boolean>): Promise<T[]> {
  const itemsAt = (positions: readonly number[]): T[] => positions.map((position) => items[position] as T);
  const asked = new Set<string>();
  const asking = reduce([...items.keys()], function* (positions): Asking<number, boolean, readonly number[] | null> {
    // Had it failed before, the search would be inside it by now.
    if (asked.has(positions.join())) return null;
    asked.add(positions.join());
    return (yield positions) ? positions : null;
  });
  return itemsAt(await answerAll(asking, (positions) => fails(itemsAt(positions))));
}

/** Answers with the input to carry on from (`subset` or another of its size), or null when it does not fail. */
type Attempt<T, Answer> = (subset: readonly T[]) => Asking<T, Answer, readonly T[] | null>;

/** The ddmin loop, for callers that keep their own record of answers or respell the subsets. */
export function* reduce<T, Answer>(items: readonly T[], attempt: Attempt<T, Answer>): Asking<T, Answer, readonly T[]> {
  if (items.length === 0 || (yield* attempt([]))) return [];
  let current = items;
  let granularity = 2;
  while (current.length > 1) {
    const { subsets, complements } = split(current, granularity);
    const subset = yield* firstFailing(subsets, attempt);
    // In two parts, each is the other's complement.
    const smaller = subset ?? (granularity > 2 ? yield* firstFailing(complements, attempt) : null);
    if (smaller) {
      current = smaller;
      granularity = subset ? 2 : Math.min(granularity - 1, current.length);
    } else if (granularity < current.length) {
      granularity = Math.min(2 * granularity, current.length);
    } else {
      break;
    }
  }
  return current;
}

function split<T>(items: readonly T[], parts: number): { subsets: T[][]; complements: T[][] } {
  const edge = (part: number): number => Math.floor((part * items.length) / parts);
  const spans = Array.from({ length: parts }, (_, part) => ({ start: edge(part), end: edge(part + 1) }));
  return {
    subsets: spans.map(({ start, end }) => items.slice(start, end)),
    complements: spans.map(({ start, end }) => items.toSpliced(start, end - start)),
  };
}

function* firstFailing<T, Answer>(
  candidates: readonly T[][],
  attempt: Attempt<T, Answer>,
): Asking<T, Answer, readonly T[] | null> {
  for (const candidate of candidates) {
    const failing = yield* attempt(candidate);
    if (failing) return failing;
  }
  return null;
}
