import { randomUUID } from "node:crypto";
import { mkdir, open, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { filesBeside, withFileLock } from "./file-lock.js";
import type { McpTokenStore } from "./token-store.js";

const IS_POSIX = process.platform !== "win32";

/**
 * Keeps each login in a file that only its owner can read. Several processes can share the folder.
 * By default that is `nonoka/mcp-tokens` in `$XDG_STATE_HOME`, or else in `~/.local/state`.
 *
 * @example
 * ```ts
 * import { fileTokenStore, McpManager } from "@nonoka/mcp";
 *
 * const servers = { shop: { url: "https://shop.example/mcp" } };
 * const mcp = new McpManager({ servers, tokenStore: fileTokenStore("/var/lib/desk/tokens") });
 * ```
 */
export function fileTokenStore(folder?: string): McpTokenStore {
  const given = folder === undefined ? undefined : resolve(folder);
  // Found late, since an account may have no home and need none.
  const root = (): string => given ?? defaultFolder();
  const pathOf = (key: string): string => join(root(), `${encodeURIComponent(key)}.json`);
  const prepare = async (): Promise<void> => {
    await mkdir(root(), { recursive: true, mode: 0o700 });
    await assertPrivate(root());
  };
  return {
    async get(key) {
      const value = await readFile(pathOf(key), "utf8").catch(ignoreMissing);
      if (value !== undefined) await assertPrivate(root());
      return value;
    },
    async set(key, value) {
      await prepare();
      await removeDrafts(pathOf(key));
      const draft = `${pathOf(key)}.${randomUUID()}.tmp`;
      await writeFile(draft, value, { flag: "wx", mode: 0o600, flush: true });
      await rename(draft, pathOf(key));
      await syncFolder(root());
    },
    async delete(key) {
      await rm(pathOf(key), { force: true });
      await removeDrafts(pathOf(key)).catch(ignoreMissing);
    },
    async withLock(key, work) {
      await prepare();
      return withFileLock(pathOf(key), work);
    },
  };
}

function defaultFolder(): string {
  const { XDG_STATE_HOME = "" } = process.env;
  return join(isAbsolute(XDG_STATE_HOME) ? XDG_STATE_HOME : join(homedir(), ".local", "state"), "nonoka", "mcp-tokens");
}

/** The folder is not changed, since it may be one that others need. */
async function assertPrivate(folder: string): Promise<void> {
  if (IS_POSIX && ((await stat(folder)).mode & 0o077) !== 0)
    throw new Error(`other users can open ${folder}, where logins are kept. Run "chmod 700" on it`);
}

/** A process that was killed while writing leaves a draft. Writers hold the lock, so no draft is in use. */
async function removeDrafts(path: string): Promise<void> {
  for (const draft of await filesBeside(path, ".tmp")) await rm(draft, { force: true });
}

/** Without this, a power cut could bring back a refresh token that has been used. Not every file system can do it. */
async function syncFolder(folder: string): Promise<void> {
  const handle = await open(folder).catch(() => undefined);
  await handle?.sync().catch(() => {});
  await handle?.close();
}

function ignoreMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT") throw error;
  return undefined;
}
