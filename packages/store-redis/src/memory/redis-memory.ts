import { type MemoryBackend, NonokaError } from "@nonoka/core";
import { checkMemoryName, memoryPageSize, newMemoryEntry, queryTerms, searchTerms } from "@nonoka/core/store";
import { Connection } from "../server/connection.js";
import { encodeName, type RedisOptions } from "../server/options.js";
import type { Script } from "../server/script.js";
import { ADD, DELETE, LIST, SEARCH } from "./memory-scripts.js";

/** Long-term memory with ranked search in Redis or Redis Cluster. It needs no Redis module. */
export function redisMemory(options: RedisOptions): MemoryBackend {
  const redis = new Connection(options);

  function run<Reply>(script: Script, scope: string, args: (string | number)[]): Promise<Reply> {
    checkMemoryName("scope", scope);
    const slot = `${redis.prefix}{memory:${encodeName(scope)}}`;
    return redis.operation(() => redis.run(script, [`${slot}:entries`, `${slot}:terms`], args));
  }

  return {
    async add(scope, memory) {
      const entry = newMemoryEntry(memory);
      const terms = [...new Set(searchTerms(entry.text))];
      await run(ADD, scope, [entry.id, JSON.stringify(entry), terms.map((term) => `${term} `).join(""), terms.length]);
      return entry;
    },

    async search(scope, query, { limit = 10 } = {}) {
      const found = await run<string[]>(SEARCH, scope, [memoryPageSize(limit), ...queryTerms(query)]);
      return found.map((entry) => JSON.parse(entry));
    },

    async list(scope, { limit = 100, cursor } = {}) {
      if (cursor !== undefined && !/^\d{12}:\d+$/.test(cursor)) {
        throw new NonokaError("invalid_argument", "This cursor is not from this memory. Pass the last page's.");
      }
      const size = memoryPageSize(limit);
      const found = await run<[ref: string, entry: string][]>(LIST, scope, [cursor ?? "~", size + 1]);
      return {
        entries: found.slice(0, size).map(([, entry]) => JSON.parse(entry)),
        cursor: found.length > size ? found[size - 1]?.[0] : undefined,
      };
    },

    async delete(scope, id) {
      checkMemoryName("id", id);
      return Number(await run(DELETE, scope, [id])) === 1;
    },

    close: () => redis.close(),
  };
}
