/** The few items that are worth most, best first. Those worth nothing are left out. */
export function best<T>(items: readonly T[], count: number, worthOf: (item: T) => number): T[] {
  const top: { item: T; worth: number }[] = [];
  for (const item of items) {
    const worth = worthOf(item);
    if (worth <= (top[count - 1]?.worth ?? 0)) continue;
    top.splice(top.findLastIndex((other) => other.worth >= worth) + 1, 0, { item, worth });
    if (top.length > count) top.pop();
  }
  return top.map(({ item }) => item);
}
