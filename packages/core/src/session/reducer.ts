import { NonokaError } from "../errors/nonoka-error.js";
import { callRules } from "./call-rules.js";
import { receivedRules } from "./received.js";
import { JOURNAL_FORMAT, type JournalRecord, type RecordType } from "./records.js";
import { runRules } from "./run-rules.js";
import type { Session, Thread } from "./session.js";
import { turnRules } from "./turn-rules.js";

export type Rules<Type extends RecordType> = {
  readonly [Each in Type]: (session: Session, thread: Thread, record: JournalRecord<Each>) => void;
};

const RULES: Rules<RecordType> = Object.assign(Object.create(null), runRules, turnRules, callRules, receivedRules);

/**
 * The one way that a session changes, live and on load alike. What it does depends on its arguments alone. It works
 * in place, so that a record costs the same however long the history is.
 */
export function applyRecord(session: Session, record: JournalRecord): void {
  const rule = RULES[record.type] as ((session: Session, thread: Thread, record: JournalRecord) => void) | undefined;
  if (!rule || ("format" in record && record.format > JOURNAL_FORMAT)) {
    throw new NonokaError(
      "format_too_new",
      `Session "${session.id}" was written by a newer Nonoka. Upgrade the @nonoka packages to open it.`,
    );
  }
  if (record.seq !== session.length) throw new Error(`expected record ${session.length}, but found ${record.seq}`);

  const { run } = session.root;
  if (run.status === "running" && record.type !== "run_resumed")
    run.activeMs += Math.max(0, record.at - session.updatedAt);
  // A sub-agent's first record creates its thread.
  rule(session, record.type === "run_started" ? session.root : threadAt(session, record.path), record);
  session.length++;
  session.updatedAt = record.at;
}

function threadAt(session: Session, path: readonly string[] | undefined): Thread {
  const callId = path?.at(-1);
  const thread = callId === undefined ? session.root : session.children[callId];
  if (!thread) throw new Error(`no sub-agent is at work under call ${callId}`);
  return thread;
}
