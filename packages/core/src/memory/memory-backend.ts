import type { JsonObject } from "../json/json.js";

export interface MemoryEntry {
  id: string;
  text: string;
  createdAt: number;
  metadata?: JsonObject | undefined;
}

export interface NewMemory {
  /** Adding with an id that the scope already has replaces that entry, which makes a repeated add harmless. */
  id?: string | undefined;
  text: string;
  metadata?: JsonObject | undefined;
}

/**
 * Long-term memory across sessions. A scope is one user's entries, and nothing crosses from one scope to another.
 * `memoryConformance` in `@nonoka/testing` checks a backend of your own.
 *
 * @example
 * ```ts
 * const memory: MemoryBackend = inMemoryBackend();
 * await memory.add("ann", { text: "Drinks green tea" });
 * const [best] = await memory.search("ann", "tea");
 * ```
 */
export interface MemoryBackend {
  add(scope: string, memory: NewMemory): Promise<MemoryEntry>;
  /** Best match first, at most `limit` (10). The query is plain text in any language, never query syntax. */
  search(scope: string, query: string, options?: { limit?: number }): Promise<MemoryEntry[]>;
  /** Newest first, at most `limit` (100). */
  list(
    scope: string,
    options?: { limit?: number; cursor?: string },
  ): Promise<{ entries: MemoryEntry[]; cursor?: string | undefined }>;
  /** False if the scope has no such entry. */
  delete(scope: string, id: string): Promise<boolean>;
  close(): Promise<void>;
}
