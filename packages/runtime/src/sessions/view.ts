import {
  type Decided,
  type Json,
  type JsonObject,
  type Message,
  NonokaError,
  type PendingCall,
  type PlanJson,
  type StepState,
  type Termination,
} from "@nonoka/core";
import {
  emptySession,
  LastPage,
  pendingCallsOf,
  type Session,
  stepStatesOf,
  withoutRewound,
} from "@nonoka/core/internal";
import { decodeOutput } from "../calls/encoding.js";
import type { StoreReads } from "../journal/outages.js";
import { JournalReader, loadSession } from "../journal/reader.js";
import { waitedForEvents } from "../journal/wake-time.js";
import { findRow, isVisible, type Ownership } from "./access.js";
import { decidedOf } from "./decisions.js";
import type { Environment } from "./environment.js";
import { forkIncomplete } from "./fork.js";
import { infoOf, type SessionInfo } from "./list.js";
import { isFinal } from "./result.js";
import { visit } from "./visit.js";

/** A session as it stands. `usage` is the whole session's, and the rest describes its latest run. */
export interface SessionView extends Omit<SessionInfo, "pending" | "reason" | "eventBytes"> {
  /** The conversation, with whole results, whatever has been compacted. Large images and files are `stored`. */
  messages: Message[];
  /** How many messages come before those, if only a page was asked for. */
  earlierMessages?: number | undefined;
  pending: PendingCall[];
  /** Present if `decisionsFrom` was given. */
  decisions?: Decided[] | undefined;
  /** The agent that has the conversation: `agent`, unless that has handed it off. */
  activeAgent: string;
  /** The names of the events that it waits for: the first hundred. */
  events: string[];
  /** A workflow's, as of its last `continueWith`, and its result once it has completed. */
  input?: Json | undefined;
  output?: unknown;
  /** The final answer's text, once the run has completed. */
  answer?: string | undefined;
  termination?: Termination | undefined;
  /** The run has failed, and cannot be resumed. */
  final?: true | undefined;
  /** What the run was started with. */
  metadata?: JsonObject | undefined;
  /** A step that has not begun has no entry in `steps`. */
  plan?: { json: PlanJson; steps: Record<string, StepState> } | undefined;
}

export interface ViewOptions extends Ownership {
  /**
   * True, the default, gives the whole conversation. `{ before }` gives the last page before that many messages, and
   * `{}` the last page of all. With false, `messages` is left empty, and a compacted session loads from its snapshot.
   */
  messages?: boolean | { before?: number | undefined } | undefined;
  /** Adds `decisions`: what was decided about pending calls, and by whom, in the records from this `seq` on. */
  decisionsFrom?: number | undefined;
}

export async function viewSession(
  env: Environment,
  sessionId: string,
  options: ViewOptions,
): Promise<SessionView | undefined> {
  const { messages = true, decisionsFrom } = options;
  const row = await findRow(env, sessionId, options);
  if (!row) return undefined;
  const found = await visit(env, row, async (reads) =>
    messages ? withMessages(reads, row.id, messages) : { session: await loadSession(reads, row.id), page: undefined },
  ).catch((error) =>
    error instanceof NonokaError && error.code === "session_not_found" ? undefined : Promise.reject(error),
  );
  if (!found?.session.length || !isVisible(found.session, options)) return undefined;
  const { session, page } = found;
  if (session.copying !== undefined) throw forkIncomplete(session.id);
  const { root, length, updatedAt, usage } = session;
  const { status, paradigm, termination, reply, plan, metadata, input, output } = root.run;
  const { reason: _, eventBytes: __, interrupted, ...info } = infoOf(env, row);
  return {
    ...info,
    status,
    interrupted: interrupted && status === "running",
    paradigm,
    length,
    updatedAt,
    usage,
    messages: page?.items ?? [],
    keptMessages: session.received.messages.length || undefined,
    earlierMessages: page?.earlier || undefined,
    pending: pendingOf(session),
    ...(decisionsFrom !== undefined && { decisions: decisionsOf(session, decisionsFrom) }),
    activeAgent: root.active ?? root.agent,
    events: waitedForEvents(session),
    input,
    output: output && decodeOutput(output),
    answer: status === "completed" ? reply?.text : undefined,
    termination,
    final: isFinal(session) || undefined,
    metadata,
    plan: plan && { json: plan.json, steps: stepStatesOf(session) },
  };
}

/** A host is given a call only once the run has paused, which is when its record is sure to be on disk. */
function pendingOf(session: Session): PendingCall[] {
  const { status } = session.root.run;
  if (status !== "paused" && status !== "running") return [];
  return pendingCallsOf(session).filter(
    ({ id, kind }) => !(id in session.decisions) && (status === "paused" || kind !== "external"),
  );
}

function decisionsOf({ decisions }: Session, from: number): Decided[] {
  return Object.entries(decisions).flatMap(([pendingId, past]) => (past.seq >= from ? decidedOf(pendingId, past) : []));
}

function withMessages(
  reads: StoreReads,
  id: string,
  wanted: true | { before?: number | undefined },
): Promise<{ session: Session; page: LastPage<Message> }> {
  return withoutRewound(async (isDropped) => {
    const page = wanted === true ? new LastPage<Message>({ bytes: Infinity }) : new LastPage<Message>(wanted);
    const session = emptySession(id);
    const transcript: Message[] = [];
    const drain = (): void => {
      for (const message of transcript.splice(0)) page.add(message);
    };
    await new JournalReader(reads, id).replay(session, (record) => {
      drain();
      session.root.transcript = isDropped(record) ? undefined : transcript;
      return false;
    });
    drain();
    return { session, page };
  });
}
