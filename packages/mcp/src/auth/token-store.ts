import { NonokaError } from "@nonoka/core";

/**
 * Keeps logins. A key is 64 hex digits, perhaps with a suffix, and a value is text that holds secrets.
 * To keep your users' logins apart, give each user an `McpManager` with a store of their own.
 *
 * @example
 * ```ts
 * import type { McpTokenStore } from "@nonoka/mcp";
 *
 * declare const vault: McpTokenStore;
 *
 * const storeOf = (user: string): McpTokenStore => ({
 *   get: (key) => vault.get(`${user}/${key}`),
 *   set: (key, value) => vault.set(`${user}/${key}`, value),
 *   delete: (key) => vault.delete(`${user}/${key}`),
 *   withLock: (key, work) => vault.withLock(`${user}/${key}`, work),
 * });
 * ```
 */
export interface McpTokenStore {
  /** Called for every request to a server, so that a login or a logout elsewhere counts at once. */
  get(key: string): Promise<string | null | undefined>;
  /** Must replace the value whole or not at all. */
  set(key: string, value: string): Promise<unknown>;
  delete(key: string): Promise<unknown>;
  /**
   * Runs `work` while no other process runs any under this key. A refresh token is good for one use, so two
   * refreshes at once can end a login. The lock of a process that has died must come free.
   */
  withLock<T>(key: string, work: () => Promise<T>): Promise<T>;
}

const METHODS = ["get", "set", "delete", "withLock"] as const;

export function checkTokenStore(store: McpTokenStore): McpTokenStore {
  const missing = METHODS.filter((method) => typeof store?.[method] !== "function");
  if (missing.length === 0) return store;
  throw new NonokaError("invalid_config", `The tokenStore lacks these methods: ${missing.join(", ")}.`);
}
