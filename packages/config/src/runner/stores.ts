import type { CheckpointStore, MemoryBackend } from "@nonoka/core";
import { inMemoryBackend, memoryStore } from "@nonoka/runtime";
import type { Place } from "../file/place.js";
import { importValue, withMethod } from "../modules/import-value.js";
import { need } from "../modules/packages.js";
import type { Project } from "../project.js";
import type { StoreSpec } from "../schema/runner.js";
import { isPostgres, postgresOptions, redisOptions } from "./servers.js";

const STORE = withMethod<CheckpointStore>("a checkpoint store", "append");
const MEMORY = withMethod<MemoryBackend>("a memory backend", "search");
const DEFAULT_PATH = ".nonoka/sessions.db";

export async function createCheckpoint({ spec, place: root, modules }: Project): Promise<CheckpointStore> {
  const [store, place] = [spec.runner.checkpoint, root.at("runner", "checkpoint")];
  place.requireVariables();
  return place.blame(async () => {
    if ("import" in store) return importValue(modules, store, STORE, place);
    if ("url" in store && isPostgres(store.url))
      return (await need("@nonoka/store-postgres", place)).postgresStore(postgresOptions(store, place));
    if ("url" in store) return (await need("@nonoka/store-redis", place)).redisStore(redisOptions(store, place));
    if (isInMemory(store)) return memoryStore();
    return (await need("@nonoka/store-sqlite", place)).sqliteStore(sqliteOptions(store, place));
  });
}

/** Memories live with the sessions, unless the file says otherwise. */
export async function createMemory(
  { spec, place: root, modules }: Project,
  usedAt: Place | undefined,
): Promise<MemoryBackend | undefined> {
  const { memory, checkpoint } = spec.runner;
  if (!memory && !usedAt) return undefined;
  const [store, place] = [memory ?? checkpoint, root.at("runner", memory ? "memory" : "checkpoint")];
  if (!memory && "import" in store)
    throw (usedAt ?? place).error(`The checkpoint is imported, so say where memories go: add "memory" under "runner".`);
  place.requireVariables();
  return place.blame(async () => {
    if ("import" in store) return importValue(modules, store, MEMORY, place);
    if ("url" in store && isPostgres(store.url)) {
      // Memories do not expire with the sessions.
      const { retentionMs: _, ...options } = postgresOptions(store, place);
      return (await need("@nonoka/store-postgres", place)).postgresMemory(options);
    }
    if ("url" in store) return (await need("@nonoka/store-redis", place)).redisMemory(redisOptions(store, place));
    if (isInMemory(store)) return inMemoryBackend();
    return (await need("@nonoka/store-sqlite", place)).sqliteMemory(sqliteOptions(store, place));
  });
}

export function isInMemory(store: StoreSpec): boolean {
  return "type" in store && store.type === "memory";
}

function sqliteOptions(store: StoreSpec, place: Place): { path: string } {
  return "path" in store ? { ...store, path: place.resolve(store.path) } : { path: place.resolve(DEFAULT_PATH) };
}
