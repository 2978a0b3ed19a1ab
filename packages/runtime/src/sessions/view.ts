import type { JsonObject, Message, PendingCall, PlanJson, StepState, Termination } from "@nonoka/core";
import { emptySession, pendingCallsOf, stepStatesOf } from "@nonoka/core/internal";
import { JournalReader, loadSession } from "../journal/reader.js";
import { findRow, type OwnerOption } from "./access.js";
import type { Environment } from "./environment.js";
import { infoOf, type SessionInfo } from "./list.js";

/** A session as it stands. `usage` is the whole session's, and the rest describes its latest run. */
export interface SessionView extends Omit<SessionInfo, "pending" | "reason"> {
  /** The whole conversation, with whole results, whatever has been compacted. */
  messages: Message[];
  pending: PendingCall[];
  /** The final answer's text, once the run has completed. */
  answer?: string | undefined;
  termination?: Termination | undefined;
  /** What the run was started with. */
  metadata?: JsonObject | undefined;
  /** A step that has not begun has no entry in `steps`. */
  plan?: { json: PlanJson; steps: Record<string, StepState> } | undefined;
}

export interface ViewOptions extends OwnerOption {
  /** If false, `messages` is left empty, and a compacted session loads from its snapshot. */
  messages?: boolean | undefined;
}

export async function viewSession(
  env: Environment,
  sessionId: string,
  { owner, messages = true }: ViewOptions,
): Promise<SessionView | undefined> {
  const row = await findRow(env, sessionId, owner);
  if (!row) return undefined;
  const blank = emptySession(sessionId);
  blank.root.transcript = [];
  const session = await (messages
    ? new JournalReader(env.store, sessionId).replay(blank)
    : loadSession(env.store, sessionId));
  if (session.length === 0) return undefined;

  const { root, length, updatedAt, usage } = session;
  const { status, paradigm, termination, reply, plan, metadata } = root.run;
  const { reason: _, interrupted, ...info } = infoOf(env, row);
  return {
    ...info,
    status,
    interrupted: interrupted && status === "running",
    paradigm,
    length,
    updatedAt,
    usage,
    messages: root.transcript ?? [],
    pending: status === "paused" ? pendingCallsOf(session) : [],
    answer: status === "completed" ? reply?.text : undefined,
    termination,
    metadata,
    plan: plan && { json: plan.json, steps: stepStatesOf(session) },
  };
}
