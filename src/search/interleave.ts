/** One item from each list in turn, so that a search cut short by its budget has seen some of each. */
export function* interleave<T>(lists: readonly Iterable<T>[]): Generator<T> {
  const open = lists.map((list) => list[Symbol.iterator]());
  for (let next = open.shift(); next !== undefined; next = open.shift()) {
    const item = next.next();
    if (item.done) continue;
    yield item.value;
    open.push(next);
  }
}
