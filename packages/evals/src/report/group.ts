export function group<Item>(entries: readonly [string, Item][]): Map<string, [Item, ...Item[]]> {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const [key, item] of entries) if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  return groups;
}
