import { type MemoryBackend, NonokaError } from "@nonoka/core";
import { checkMemoryName, memoryPageSize, newMemoryEntry, queryTerms } from "@nonoka/core/store";
import { type Args, Connection } from "../server/connection.js";
import { encodeName } from "../server/names.js";
import type { RedisOptions } from "../server/options.js";
import type { Script } from "../server/script.js";
import { ADD, DELETE, FETCH, LIST, SEARCH } from "./memory-scripts.js";
import { reindexer } from "./reindex.js";
import { termArgs } from "./scope-lua.js";

type Listed = [ref: string, entry: string];
type Fetched = [found: Listed[], otherRefs: string[]];

/**
 * Long-term memory with ranked search in Redis or Redis Cluster, as durable as `redisStore`. It needs no module.
 *
 * @example
 * ```ts
 * import { Runner } from "@nonoka/runtime";
 * import { redisMemory, redisStore } from "@nonoka/store-redis";
 *
 * const url = "redis://127.0.0.1:6379";
 * const runner = new Runner({ checkpoint: redisStore({ url }), memory: redisMemory({ url }) });
 * ```
 */
export function redisMemory(options: RedisOptions): MemoryBackend {
  const redis = new Connection(options);

  function keysOf(scope: string): string[] {
    checkMemoryName("scope", scope);
    const slot = `${redis.prefix}{memory:${encodeName(scope)}}`;
    return [`${slot}:entries`, `${slot}:terms`];
  }

  const run = <Reply>(script: Script, scope: string, args: Args): Promise<Reply> =>
    redis.operation(() => redis.run(script, keysOf(scope), args));
  const write = (script: Script, scope: string, args: Args): Promise<unknown> =>
    redis.operation(() => redis.runSynced(script, keysOf(scope), args));
  const reindex = reindexer(run);

  async function newest(scope: string, afterRef: string | undefined, count: number): Promise<Listed[]> {
    // By the serial alone, since the rest of a ref changes when its entry is indexed again.
    const before = afterRef?.split(":")[0] ?? "~";
    const [found, isCut] = await run<[Listed[], number | string]>(LIST, scope, [before, count]);
    return Number(isCut) ? [...found, ...(await newest(scope, found.at(-1)?.[0], count - found.length))] : found;
  }

  async function fetchRest(scope: string, [found, otherRefs]: Fetched): Promise<Listed[]> {
    if (otherRefs.length === 0) return found;
    return [...found, ...(await fetchRest(scope, await run<Fetched>(FETCH, scope, otherRefs)))];
  }

  return {
    async add(scope, memory) {
      const entry = newMemoryEntry(memory);
      await write(ADD, scope, [entry.id, JSON.stringify(entry), ...termArgs(entry.text)]);
      return entry;
    },

    async search(scope, query, { limit = 10 } = {}) {
      const args = [memoryPageSize(limit), ...queryTerms(query)];
      for (;;) {
        const found = await run<Fetched | "outdated">(SEARCH, scope, args);
        if (found !== "outdated") return (await fetchRest(scope, found)).map(([, entry]) => JSON.parse(entry));
        await reindex(scope);
      }
    },

    async list(scope, { limit = 100, cursor } = {}) {
      if (cursor !== undefined && !/^\d{12}:\d+$/.test(cursor)) {
        throw new NonokaError("invalid_argument", "This cursor is not from this memory. Pass the last page's.");
      }
      const size = memoryPageSize(limit);
      const found = await newest(scope, cursor, size + 1);
      return {
        entries: found.slice(0, size).map(([, entry]) => JSON.parse(entry)),
        cursor: found.length > size ? found[size - 1]?.[0] : undefined,
      };
    },

    async delete(scope, id) {
      checkMemoryName("id", id);
      return Number(await write(DELETE, scope, [id])) === 1;
    },

    close: () => redis.close(),
  };
}
