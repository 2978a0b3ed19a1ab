import { randomUUID } from "node:crypto";
import { type Agent, type JsonObject, NonokaError, type RunStatus } from "@nonoka/core";
import {
  type Call,
  findJsonExcess,
  isUnfinished,
  JOURNAL_FORMAT,
  pendingCallsOf,
  type Session,
} from "@nonoka/core/internal";
import { digest } from "../journal/digest.js";
import { thisHolder } from "../journal/holder.js";
import { wasDeleted } from "../journal/tombstone.js";
import type { Journal } from "../journal/writer.js";
import { digestOfRequest, type RunRequest } from "../programs/contract/program.js";
import { PROGRAMS } from "../programs/programs.js";
import { assertName, assertOptions } from "./access.js";
import { closeOpenCalls, stageCancellation } from "./cancel.js";
import { type Admission, type Arrival, ENTRY_OPTIONS, type Entry, type EntryOptions } from "./entry.js";
import type { Environment } from "./environment.js";
import { admitRepeat } from "./resume.js";

export interface StartOptions extends EntryOptions {
  /** The session to add this run to, which is created if need be. A new one by default. */
  sessionId?: string | undefined;
  /** Makes the call safe to repeat: the same id goes on with its run, or returns that run's result. */
  requestId?: string | undefined;
  /** Closes the open calls of a paused or interrupted run, instead of refusing the prompt. */
  supersede?: boolean | undefined;
  /** Stored with the run, and on its prompt if it has one. */
  metadata?: JsonObject | undefined;
}

/** The session that a run goes to. With only a `requestId` it is derived, so that a repeat finds it again. */
export function sessionIdFor(agentName: string, { sessionId, requestId, owner, tenant }: StartOptions): string {
  if (sessionId !== undefined || requestId === undefined) return sessionId ?? randomUUID();
  return `req-${digest(JSON.stringify([owner, agentName, requestId, ...(tenant ? [tenant] : [])]))}`;
}

export function startEntry(
  env: Environment,
  agent: Agent,
  sessionId: string,
  task: RunRequest,
  options: StartOptions,
): Entry {
  assertOptions("a run", options, [...ENTRY_OPTIONS, "sessionId", "requestId", "supersede", "metadata"]);
  const { requestId, supersede, owner } = options;
  const tenant = options.tenant ?? undefined;
  if (requestId !== undefined) assertName("A requestId", requestId, 1000);
  const excess = options.metadata && findJsonExcess(JSON.stringify(options.metadata));
  if (excess) throw new NonokaError("invalid_argument", `The metadata is ${excess}. Flatten it.`);
  const program = PROGRAMS[task.paradigm];
  // A workflow's session id says what it is for, such as one invoice, so starting it again is a repeat.
  const runsOnce = task.paradigm === "workflow" && requestId === undefined;
  const request =
    requestId !== undefined || runsOnce ? { key: digest(requestId ?? ""), digest: digestOfRequest(task) } : undefined;

  async function admit(session: Session, { tombstone }: Arrival): Promise<Admission> {
    if (runsOnce && session.length > 0 && !supersede) return admitSecondStart(env, agent, session, task);
    const seen = !runsOnce && request && session.requests[request.key];
    if (seen && seen.digest !== request?.digest) {
      throw new NonokaError(
        "request_conflict",
        `Request "${requestId}" was already made in session "${sessionId}" with another prompt, plan or input. Use a new requestId.`,
      );
    }
    if (seen) return admitRepeat(env, agent, session, seen.run);
    if (request && !runsOnce && wasDeleted(tombstone, request.key)) {
      throw new NonokaError(
        "session_deleted",
        `Request "${requestId}" was already made, in session "${sessionId}", which has since been deleted. To run it again, use a new requestId.`,
      );
    }
    if (!supersede) assertFinished(session);
    const accepted = program.accept ? await program.accept(agent, task) : task;
    return { begin: (journal) => begin(journal, accepted), request: accepted, resumed: false };
  }

  function begin(journal: Journal, accepted: RunRequest): Call[] {
    if (journal.session.length === 0) {
      journal.stage({
        type: "session_created",
        format: JOURNAL_FORMAT,
        nonce: randomUUID(),
        agent: agent.name,
        owner,
        tenant,
      });
    }
    const closed = isUnfinished(journal.session)
      ? stageCancellation(journal, { reason: "superseded", message: "A new prompt took the run's place." })
      : closeOpenCalls(journal, "its run had failed");
    journal.stage({
      type: "run_started",
      format: JOURNAL_FORMAT,
      holder: thisHolder(),
      agent: agent.name,
      ...accepted,
      request,
    });
    return closed;
  }

  return { agent, sessionId, options, admit, isIdGenerated: options.sessionId === undefined };
}

async function admitSecondStart(
  env: Environment,
  agent: Agent,
  session: Session,
  task: RunRequest,
): Promise<Admission> {
  // One that a schedule or a parent has started was recorded with its defaults written in.
  const digests = [task, (await PROGRAMS[task.paradigm].accept?.(agent, task)) ?? task].map(digestOfRequest);
  const seen = Object.values(session.requests).findLast((each) => digests.includes(each.digest));
  if (seen) return admitRepeat(env, agent, session, seen.run);
  throw new NonokaError(
    "request_conflict",
    `Session "${session.id}" was already started with another input. Use another sessionId, or give a requestId to add a run to this one.`,
  );
}

const UNFINISHED: Partial<Record<RunStatus, string>> = {
  paused: "waits for a decision",
  waiting: "waits for a time or an event",
  running: "was interrupted",
};

function assertFinished(session: Session): void {
  const { status } = session.root.run;
  // A fork is paused with nothing pending, and may go either way.
  if (!isUnfinished(session) || (status === "paused" && pendingCallsOf(session).length === 0)) return;
  throw new NonokaError(
    "session_unfinished",
    `Session "${session.id}" ${UNFINISHED[status]}. Resume it, cancel it, or send the prompt with supersede to close its open calls.`,
  );
}
