import { randomUUID } from "node:crypto";
import { type JournalRecord, NonokaError } from "@nonoka/core";
import { CallLog, JOURNAL_FORMAT } from "@nonoka/core/internal";
import { acquireLease } from "../journal/lease.js";
import { JournalReader } from "../journal/reader.js";
import { Journal } from "../journal/writer.js";
import { assertSessionId, type OwnerOption, requireRow } from "./access.js";
import type { Environment } from "./environment.js";
import { readInheritedEffects } from "./inherit-effects.js";

export interface ForkOptions extends OwnerOption {
  /** The `seq` of the last record to copy. By default, the latest at which no call is open. */
  at?: number | undefined;
  /** The copy's id. A new one by default. */
  sessionId?: string | undefined;
}

/**
 * The copy has idempotency keys of its own, and knows of the effects that the original had after the point. If its run
 * was under way, it is paused with nothing pending.
 */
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
    // Before anything is staged: the copy must never be stored without what it has to know.
    const blank = { ...journal.session, firstNonce: created.nonce, originals: [forkedFrom] };
    const inherited = await readInheritedEffects(env.store, blank);
    journal.stage({ ...created, format: JOURNAL_FORMAT, forkedFrom });
    for (const record of records) journal.stage(record, record.at);
    if (journal.session.root.run.status === "running") {
      // As a resume, so that the time since the original's last record is not counted against the copy.
      journal.stage({ type: "run_resumed", format: JOURNAL_FORMAT, holder: "", takeover: false });
      journal.stage({ type: "run_paused", pending: [] });
    }
    journal.stage({ type: "session_forked", nonce: randomUUID() });
    for (const record of inherited) journal.stage(record);
    await journal.commitAndRelease();
    return sessionId;
  } finally {
    await journal?.close();
  }
}

async function recordsToCopy(env: Environment, sourceId: string, at: number | undefined): Promise<JournalRecord[]> {
  const records: JournalRecord[] = [];
  const log = new CallLog();
  let forkable = 0;
  for await (const page of new JournalReader(env.store, sourceId).pages()) {
    for (const record of page.filter(({ seq }) => seq <= (at ?? Infinity))) {
      log.add(record);
      if (records.push(record) > 1 && log.open.size === 0) forkable = records.length;
    }
    if (records.length > (at ?? Infinity)) break;
  }
  if (at === undefined || (at > 0 && forkable === at + 1)) return records.slice(0, forkable);
  const why = at > 0 && records.length === at + 1 ? "a call is open there" : "no run has such a record";
  throw new NonokaError(
    "invalid_argument",
    `Session "${sourceId}" cannot be forked at ${at}: ${why}. Try ${Math.max(forkable - 1, 1)}.`,
  );
}
