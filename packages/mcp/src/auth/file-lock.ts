import { randomUUID } from "node:crypto";
import { readdir, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const HEARTBEAT_MS = 1000;
/** A claim that has not been touched for this long was left by a process that died. */
const STALE_MS = 15_000;
const MAX_WAIT_MS = 90_000;
const MAX_PAUSE_MS = 200;

/**
 * Runs `work` while no other process holds the lock on `path`. Each contender writes a claim of its own and then looks
 * for others, so of any two at least one sees the other. No name is used twice, so removing a dead claim can never
 * remove a live one, as it can with a single lock file.
 */
export async function withFileLock<T>(path: string, work: () => Promise<T>): Promise<T> {
  const claim = await acquire(path);
  const heartbeat = setInterval(() => writeFile(claim, ".", { flag: "r+" }).catch(() => {}), HEARTBEAT_MS).unref();
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    await rm(claim, { force: true });
  }
}

async function acquire(path: string): Promise<string> {
  const deadline = performance.now() + MAX_WAIT_MS;
  while (performance.now() < deadline) {
    const claim = `${path}.${randomUUID()}.lock`;
    await writeFile(claim, "", { flag: "wx", mode: 0o600 });
    if (await isOnlyClaim(path, claim)) return claim;
    await rm(claim, { force: true });
    await sleep(Math.random() * MAX_PAUSE_MS);
  }
  throw new Error(`another process has held the lock on ${path} for ${MAX_WAIT_MS / 1000} s`);
}

/** Removes dead claims. All times are the file system's, whose clock may not be this machine's. */
async function isOnlyClaim(path: string, own: string): Promise<boolean> {
  const touchedAt = async (claim: string): Promise<number> => (await stat(claim).catch(() => undefined))?.mtimeMs ?? 0;
  const now = await touchedAt(own);
  if (now === 0) return false;
  for (const claim of await filesBeside(path, ".lock")) {
    if (claim === own) continue;
    // The clock may have been set back.
    if (Math.abs(now - (await touchedAt(claim))) < STALE_MS) return false;
    await rm(claim, { force: true });
  }
  return true;
}

/** The files that are named `path.*suffix`. */
export async function filesBeside(path: string, suffix: string): Promise<string[]> {
  const names = await readdir(dirname(path));
  const isBeside = (name: string): boolean => name.startsWith(`${basename(path)}.`) && name.endsWith(suffix);
  return names.filter(isBeside).map((name) => join(dirname(path), name));
}
