import type { ReadLimit } from "./checkpoint-store.js";

/**
 * The first items that fit a read's limit. It takes at most one more from `items`, so they can be fetched lazily.
 *
 * @example
 * ```ts
 * withinLimit(["ab", "cd", "ef"], { count: 10, bytes: 4 }, (text) => Buffer.byteLength(text)); // ["ab", "cd"]
 * ```
 */
export function withinLimit<Item>(items: Iterable<Item>, limit: ReadLimit, bytesOf: (item: Item) => number): Item[] {
  const page: Item[] = [];
  let bytes = 0;
  for (const item of items) {
    bytes += bytesOf(item);
    if (bytes > limit.bytes && page.length > 0) break;
    if (page.push(item) >= limit.count) break;
  }
  return page;
}
