import { randomUUID } from "node:crypto";
import {
  type Agent,
  type Content,
  type JsonObject,
  NonokaError,
  type Paradigm,
  type PlanJson,
  type UserMessage,
} from "@nonoka/core";
import {
  type Call,
  canonicalJson,
  findPartFault,
  JOURNAL_FORMAT,
  pendingCallsOf,
  type Session,
} from "@nonoka/core/internal";
import { closeOpenCalls } from "../dispatch/close-calls.js";
import { digest } from "../journal/digest.js";
import { thisHolder } from "../journal/holder.js";
import type { Journal } from "../journal/writer.js";
import type { Environment } from "../run/environment.js";
import { assertKnownOptions } from "../run/options.js";
import { assertName } from "../sessions/access.js";
import { stageCancellation } from "./cancel.js";
import { type Admission, ENTRY_OPTIONS, type Entry, type EntryOptions } from "./enter.js";
import { admitRepeat } from "./resume.js";

export interface StartOptions extends EntryOptions {
  /** The session to add this run to, which is created if need be. A new one by default. */
  sessionId?: string | undefined;
  /** Makes the call safe to repeat: the same id goes on with its run, or returns that run's result. */
  requestId?: string | undefined;
  /** Closes the open calls of a paused or interrupted run, instead of refusing the prompt. */
  supersede?: boolean | undefined;
  /** Stored with the prompt. */
  metadata?: JsonObject | undefined;
}

export type Task = { paradigm: Paradigm; prompt?: UserMessage; plan?: PlanJson };

const MAX_PROMPT_CHARACTERS = 32 * 1024 * 1024;

export function promptTask(paradigm: Paradigm, content: Content, metadata: JsonObject | undefined): Task {
  const isEmpty = typeof content === "string" ? !content.trim() : !Array.isArray(content) || content.length === 0;
  const fault = isEmpty
    ? "it must be some text, or a list of parts"
    : typeof content !== "string" && content.map(findPartFault).find(Boolean);
  if (fault) throw new NonokaError("invalid_argument", `The prompt cannot be used: ${fault}.`);
  const json = JSON.stringify({
    role: "user",
    content: typeof content === "string" ? content.toWellFormed() : content,
    metadata,
  });
  if (json.length > MAX_PROMPT_CHARACTERS)
    throw new NonokaError("invalid_argument", "The prompt is over the limit of 32 MB. Give large files by URL.");
  return { paradigm, prompt: JSON.parse(json) };
}

/** The session that a run goes to. With only a `requestId` it is derived, so that a repeat finds it again. */
export function sessionIdFor(agentName: string, { sessionId, requestId, owner }: StartOptions): string {
  return (
    sessionId ??
    (requestId === undefined ? randomUUID() : `req-${digest(JSON.stringify([owner, agentName, requestId]))}`)
  );
}

export function startEntry(
  env: Environment,
  agent: Agent,
  sessionId: string,
  task: Task,
  options: StartOptions,
): Entry {
  assertKnownOptions("a run", options, [...ENTRY_OPTIONS, "sessionId", "requestId", "supersede", "metadata"]);
  const { requestId, supersede, owner } = options;
  if (requestId !== undefined) assertName("A requestId", requestId, 1000);
  if (owner !== undefined) assertName("An owner", owner, 1000);
  const request =
    requestId === undefined
      ? undefined
      : { key: digest(requestId), digest: digest(canonicalJson([task.paradigm, task.prompt?.content, task.plan])) };

  async function admit(session: Session): Promise<Admission> {
    const seen = request && session.requests[request.key];
    if (seen && seen.digest !== request.digest) {
      throw new NonokaError(
        "request_conflict",
        `Request "${requestId}" was already made in session "${sessionId}" with another prompt or plan. Use a new requestId.`,
      );
    }
    if (seen) return admitRepeat(env, agent, session, seen.run);
    if (!supersede) assertFinished(session);
    return { begin, plan: task.plan, resumed: false };
  }

  function begin(journal: Journal): Call[] {
    if (journal.session.length === 0) {
      journal.stage({ type: "session_created", format: JOURNAL_FORMAT, nonce: randomUUID(), agent: agent.name, owner });
    }
    const closed = isUnfinished(journal.session)
      ? stageCancellation(journal, { reason: "superseded", message: "A new prompt took the run's place." })
      : closeOpenCalls(journal, "its run had failed");
    journal.stage({
      type: "run_started",
      format: JOURNAL_FORMAT,
      holder: thisHolder(),
      agent: agent.name,
      ...task,
      request,
    });
    return closed;
  }

  return { agent, sessionId, options, admit };
}

function isUnfinished({ root }: Session): boolean {
  return root.run.status === "running" || root.run.status === "paused";
}

function assertFinished(session: Session): void {
  const isPaused = session.root.run.status === "paused";
  // A fork is paused with nothing pending, and may go either way.
  if (!isUnfinished(session) || (isPaused && pendingCallsOf(session).length === 0)) return;
  throw new NonokaError(
    "session_unfinished",
    `Session "${session.id}" ${isPaused ? "waits for a decision" : "was interrupted"}. Resume it, cancel it, or send the prompt with supersede to close its open calls.`,
  );
}
