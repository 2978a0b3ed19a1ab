import { useState } from "preact/hooks";

/** Keeps what has gone in its place and puts what is new last, so that nothing slides under the pointer. */
export function useEverSeen<T extends { id: string }>(now: readonly T[] = []): { item: T; isCurrent: boolean }[] {
  const [seen] = useState(() => new Map<string, T>());
  for (const item of now) seen.set(item.id, item);
  const current = new Set(now);
  return [...seen.values()].map((item) => ({ item, isCurrent: current.has(item) }));
}
