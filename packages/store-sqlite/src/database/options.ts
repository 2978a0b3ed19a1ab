import { resolve } from "node:path";
import { NonokaError } from "@nonoka/core";
import { IN_MEMORY } from "./open.js";

export interface SqliteOptions {
  /** The database file, created with its folders at first use. `":memory:"` keeps nothing. */
  path: string;
  /** How long to wait for another process's lock before `store_unavailable` (5,000). The event loop keeps running. */
  busyTimeoutMs?: number | undefined;
  /**
   * While the file holds no more than this (4 MiB), a delete also vacuums it, which removes the stray fragments that
   * SQLite can leave of deleted text. A vacuum holds the event loop and the write lock until it has copied the file.
   */
  vacuumUpToBytes?: number | undefined;
}

export interface Settings {
  path: string;
  busyTimeoutMs: number;
  vacuumUpToBytes: number;
}

export function settingsOf(options: SqliteOptions): Settings {
  const { path, busyTimeoutMs = 5000, vacuumUpToBytes = 4 * 1024 * 1024 } = options ?? {};
  if (typeof path !== "string" || path.trim() === "") {
    throw new NonokaError("invalid_argument", 'SQLite needs the path of a file, such as { path: "sessions.db" }.');
  }
  for (const [name, value] of Object.entries({ busyTimeoutMs, vacuumUpToBytes })) {
    if (!(value >= 0)) throw new NonokaError("invalid_argument", `${name} must be 0 or more.`);
  }
  if (path.trim() === IN_MEMORY) return { path: IN_MEMORY, busyTimeoutMs, vacuumUpToBytes: 0 };
  // The driver trims the name, and it must open the same file whose mode we set.
  return { path: resolve(path.trim()), busyTimeoutMs, vacuumUpToBytes };
}
