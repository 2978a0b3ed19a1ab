import type { SessionRow } from "@nonoka/core/store";
import type { StoreReads } from "../journal/outages.js";
import { sessionNotFound } from "./access.js";
import type { Environment } from "./environment.js";

// Reading a session without its lease.

/** What tells a session from a later one under the same id. */
export type SessionIdentity = Pick<SessionRow, "id" | "createdAt" | "owner" | "tenant">;

const SHORT_VISIT_CHARACTERS = 1024 * 1024;
const TOO_LONG = Symbol("too long");

export function isSameSession(a: SessionIdentity, b: SessionIdentity | undefined): boolean {
  return a.createdAt === b?.createdAt && a.owner === b.owner && a.tenant === b.tenant;
}

/**
 * Reads of one session. At any time it can be deleted and its id given to someone else, so what has been read is handed
 * on only if the session is still the same. Otherwise they throw `session_not_found`.
 */
export function pinnedReads({ reads }: Environment, session: SessionIdentity): StoreReads {
  async function checked<T>(found: T, isEmpty = found === undefined): Promise<T> {
    if (isEmpty || isSameSession(session, await reads.describe(session.id))) return found;
    throw sessionNotFound(session.id);
  }
  return {
    ...reads,
    read: (...args) => reads.read(...args).then((page) => checked(page, page.records.length === 0 && page.length > 0)),
    readSnapshot: (id) => reads.readSnapshot(id).then(checked),
    readBlob: (id, key) => reads.readBlob(id, key).then((blob) => checked(blob, false)),
  };
}

/**
 * Runs work that reads through a session and changes nothing. Few long visits run at once, so that memory does not grow
 * with the number of visitors. One that turns out to be long starts again in their queue, and holds no short one up.
 */
export async function visit<T>(
  env: Environment,
  session: SessionIdentity,
  work: (reads: StoreReads) => Promise<T>,
): Promise<T> {
  const reads = pinnedReads(env, session);
  try {
    return await env.shortVisits.run(false, () => work(shortReads(reads)));
  } catch (error) {
    if (error !== TOO_LONG) throw error;
  }
  return env.longVisits.run(false, () => work(reads));
}

function shortReads(reads: StoreReads): StoreReads {
  let characters = 0;
  function count(texts: readonly (string | undefined)[]): void {
    for (const text of texts) characters += text?.length ?? 0;
    if (characters > SHORT_VISIT_CHARACTERS) throw TOO_LONG;
  }
  return {
    ...reads,
    async read(...args) {
      const page = await reads.read(...args);
      count(page.records);
      return page;
    },
    async readSnapshot(id) {
      const snapshot = await reads.readSnapshot(id);
      count([snapshot]);
      return snapshot;
    },
  };
}
