import { type MemoryBackend, type MemoryEntry, NonokaError } from "@nonoka/core";
import { checkMemoryName, memoryPageSize, newMemoryEntry, queryTerms, searchTerms } from "@nonoka/core/store";

interface Indexed {
  entry: MemoryEntry;
  /** Counts up with each add. */
  order: number;
  terms: Set<string>;
}

/**
 * Long-term memory that lasts as long as the process, for tests. A search reads every entry of its scope.
 *
 * @example
 * ```ts
 * new Runner({ checkpoint: memoryStore(), memory: inMemoryBackend() });
 * ```
 */
export function inMemoryBackend(): MemoryBackend {
  const scopes = new Map<string, Map<string, Indexed>>();
  const newestFirst = (scope: string): Indexed[] => [...(scopes.get(scope)?.values() ?? [])].reverse();
  let added = 0;

  return {
    async add(scope, memory) {
      checkMemoryName("scope", scope);
      const entry = structuredClone(newMemoryEntry(memory));
      const { id, text } = entry;
      const entries = scopes.get(scope) ?? new Map<string, Indexed>();
      entries.delete(id);
      scopes.set(scope, entries.set(id, { entry, order: ++added, terms: new Set(searchTerms(text)) }));
      return structuredClone(entry);
    },

    async search(scope, query, { limit = 10 } = {}) {
      const all = newestFirst(scope);
      const scores = new Map<Indexed, number>();
      for (const term of queryTerms(query)) {
        const matches = all.filter(({ terms }) => terms.has(term));
        // A rare term says more than a common one, and a match in a short entry more than in a long one.
        const rarity = Math.log(1 + all.length / matches.length);
        for (const match of matches)
          scores.set(match, (scores.get(match) ?? 0) + rarity * (1 + 1 / (match.terms.size + 1)));
      }
      const best = [...scores]
        .sort(([a, scoreA], [b, scoreB]) => scoreB - scoreA || b.order - a.order)
        .slice(0, memoryPageSize(limit));
      return best.map(([{ entry }]) => structuredClone(entry));
    },

    async list(scope, { limit = 100, cursor } = {}) {
      if (cursor !== undefined && !/^\d+$/.test(cursor)) {
        throw new NonokaError("invalid_argument", "The cursor is not one that this memory gave. Pass it on unchanged.");
      }
      const rest = newestFirst(scope).filter(({ order }) => order < Number(cursor ?? Infinity));
      const entries = rest.slice(0, memoryPageSize(limit)).map(({ entry }) => structuredClone(entry));
      const last = rest[entries.length - 1];
      return last && rest.length > entries.length ? { entries, cursor: String(last.order) } : { entries };
    },

    delete: async (scope, id) => scopes.get(scope)?.delete(id) ?? false,
    close: async () => {},
  };
}
