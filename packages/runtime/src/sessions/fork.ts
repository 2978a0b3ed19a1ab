import { randomUUID } from "node:crypto";
import { type JournalRecord, NonokaError } from "@nonoka/core";
import { emptySession, JOURNAL_FORMAT, type Session } from "@nonoka/core/internal";
import { acquireLease } from "../journal/lease.js";
import { replay } from "../journal/reader.js";
import { Journal } from "../journal/writer.js";
import type { Environment } from "../run/environment.js";
import { assertSessionId, type OwnerOption, requireRow } from "./access.js";

export interface ForkOptions extends OwnerOption {
  /** The `seq` of the last record to copy. By default, the latest at which no call is open. */
  at?: number | undefined;
  /** The copy's id. A new one by default. */
  sessionId?: string | undefined;
}

/** The copy has idempotency keys of its own. If its run was under way, it is paused with nothing pending. */
export async function forkSession(env: Environment, sourceId: string, options: ForkOptions): Promise<string> {
  const { owner, at, sessionId = randomUUID() } = options;
  assertSessionId(sessionId);
  await requireRow(env, sourceId, owner);
  const [created, ...records] = await recordsToCopy(env, sourceId, at);
  if (created?.type !== "session_created")
    throw new NonokaError("store_corrupt", `Session "${sourceId}" has lost its first record.`);

  const lease = await acquireLease(env.store, sessionId, env.leaseMs);
  const journal = lease && new Journal(env, lease);
  try {
    if (!journal || lease.length > 0)
      throw new NonokaError("invalid_argument", `The id "${sessionId}" is taken. Give the fork another.`);
    const forkedFrom = { sessionId: sourceId, length: records.length + 1 };
    journal.stage({ ...created, format: JOURNAL_FORMAT, forkedFrom });
    for (const record of records) journal.stage(record, record.at);
    if (journal.session.root.run.status === "running") {
      // As a resume, so that the time since the original's last record is not counted against the copy.
      journal.stage({ type: "run_resumed", format: JOURNAL_FORMAT, holder: "", takeover: false });
      journal.stage({ type: "run_paused", pending: [] });
    }
    journal.stage({ type: "session_forked", nonce: randomUUID() });
    await journal.commitAndRelease();
    return sessionId;
  } finally {
    await journal?.close();
  }
}

async function recordsToCopy(env: Environment, sourceId: string, at: number | undefined): Promise<JournalRecord[]> {
  const records: JournalRecord[] = [];
  const session = emptySession(sourceId);
  let forkable = 0;
  const mark = (): void => {
    if (session.root.run.number > 0 && !hasOpenCall(session)) forkable = session.length;
  };
  await replay(env.store, session, (record) => {
    mark();
    if (at !== undefined && record.seq > at) return true;
    records.push(structuredClone(record));
    return false;
  });
  mark();
  if (at === undefined || (at > 0 && forkable === at + 1)) return records.slice(0, forkable);
  const why = at > 0 && session.length === at + 1 ? "a call is open there" : "no run has such a record";
  throw new NonokaError(
    "invalid_argument",
    `Session "${sourceId}" cannot be forked at ${at}: ${why}. Try ${Math.max(forkable - 1, 1)}.`,
  );
}

function hasOpenCall({ calls }: Session): boolean {
  return Object.values(calls).some((call) => !call.result);
}
