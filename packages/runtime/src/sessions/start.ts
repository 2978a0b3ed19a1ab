import { randomUUID } from "node:crypto";
import { type Agent, type JsonObject, NonokaError, type RunStatus, type UserMessage } from "@nonoka/core";
import { type Call, isUnfinished, JOURNAL_FORMAT, pendingCallsOf, type Session } from "@nonoka/core/internal";
import { digest } from "../journal/digest.js";
import { thisHolder } from "../journal/holder.js";
import type { Journal } from "../journal/writer.js";
import { digestOfRequest, type RunRequest } from "../programs/contract/program.js";
import { PROGRAMS } from "../programs/programs.js";
import { stageDelivery } from "../programs/react/deliver-messages.js";
import { assertMetadataFits } from "../programs/react/prompt-request.js";
import { assertName, assertOptions } from "./access.js";
import { closeOpenCalls, stageCancellation } from "./cancel.js";
import { type Admission, type Arrival, type Beginning, ENTRY_OPTIONS, type Entry, type EntryOptions } from "./entry.js";
import type { Environment } from "./environment.js";
import { assertNotDeleted, requestConflict } from "./requests.js";
import { admitRepeat, admitResume } from "./resume.js";
import { planRewind, type Rewind, stageRewind } from "./rewind.js";

export interface StartOptions extends EntryOptions {
  /** The session to add this run to, which is created if need be. A new one by default. */
  sessionId?: string | undefined;
  /** Makes the call safe to repeat: the same id goes on with its run, or returns that run's result. */
  requestId?: string | undefined;
  /** Closes the open calls of a paused or interrupted run, instead of refusing the prompt. */
  supersede?: boolean | undefined;
  /**
   * Puts the prompt in place of an earlier message, by the `seq` of its `run_started` or `message_received`. The model no
   * longer sees that message or what followed. It cancels a run that is unfinished, whichever process holds it.
   */
  rewindTo?: number | undefined;
  /** With false, the prompt is never taken for the answer to a question that the run is paused on. */
  mayAnswerQuestion?: boolean | undefined;
  /** Stored with the run, and on its prompt if it has one. */
  metadata?: JsonObject | undefined;
}

/**
 * The id of the session that a run goes to. With only a `requestId` it is derived, so that a repeat finds it again.
 *
 * @example
 * ```ts
 * await runner.getSession(sessionIdFor(agent.name, { requestId: "ticket-7" }));
 * ```
 */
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
  assertOptions("a run", options, [
    ...ENTRY_OPTIONS,
    "sessionId",
    "requestId",
    "supersede",
    "rewindTo",
    "mayAnswerQuestion",
    "metadata",
  ]);
  const { requestId, supersede, rewindTo, mayAnswerQuestion = true, owner } = options;
  const tenant = options.tenant ?? undefined;
  if (requestId !== undefined) assertName("A requestId", requestId, 1000);
  if (!task.prompt) assertMetadataFits(options.metadata);
  if (rewindTo !== undefined && !(task.prompt && Number.isInteger(rewindTo) && rewindTo > 0))
    throw new NonokaError(
      "invalid_argument",
      "rewindTo goes with a prompt, and is the seq of the record that brought a message.",
    );
  const program = PROGRAMS[task.paradigm];
  // A workflow's session id says what it is for, such as one invoice, so starting it again is a repeat.
  const runsOnce = task.paradigm === "workflow" && requestId === undefined;
  const request =
    requestId !== undefined || runsOnce ? { key: digest(requestId ?? ""), digest: digestOfRequest(task) } : undefined;

  async function admit(session: Session, { tombstone }: Arrival): Promise<Admission> {
    if (runsOnce && session.length > 0 && !supersede) return admitSecondStart(env, agent, session, task);
    const seen = !runsOnce && request && session.requests[request.key];
    if (seen && seen.digest !== request?.digest) throw requestConflict(requestId, sessionId);
    if (seen) return admitRepeat(env, agent, session, seen.run);
    if (request && !runsOnce) assertNotDeleted(tombstone, request, requestId, sessionId);
    if (!supersede && rewindTo === undefined) {
      if (mayAnswerQuestion && asksUser(session, task)) return admitAnswer(session, task.prompt as UserMessage);
      assertFinished(session);
    }
    const rewind = rewindTo === undefined ? undefined : await planRewind(env, session, rewindTo);
    const accepted = program.accept ? await program.accept(agent, task) : task;
    return { begin: (journal) => begin(journal, accepted, rewind), request: accepted, resumed: false };
  }

  /** The prompt is taken in as a message, which then answers the question as one from `send` would. */
  function admitAnswer(session: Session, message: UserMessage): Beginning {
    const resuming = admitResume(agent, session);
    const { length: seenLength, received } = session;
    function begin(journal: Journal): Call[] {
      const finished = resuming.begin(journal);
      journal.stage({
        type: "message_received",
        position: received.position,
        message,
        seenLength,
        sentAt: env.clock.now(),
        request,
      });
      return finished;
    }
    return { ...resuming, begin };
  }

  function begin(journal: Journal, accepted: RunRequest, rewind: Rewind | undefined): Call[] {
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
    if (accepted.prompt) {
      // The messages that came before the prompt stay before it.
      journal.takeNews();
      if (rewind) stageRewind(journal, rewind);
      else stageDelivery(journal, journal.session.received.messages);
    }
    journal.stage({
      type: "run_started",
      format: JOURNAL_FORMAT,
      holder: thisHolder(),
      agent: agent.name,
      active: accepted.prompt && journal.session.root.active,
      ...accepted,
      request,
    });
    return closed;
  }

  return {
    agent,
    sessionId,
    options,
    admit,
    rewinds: rewindTo !== undefined,
    isIdGenerated: options.sessionId === undefined,
  };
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

function asksUser(session: Session, { prompt }: RunRequest): boolean {
  const { run } = session.root;
  const isAlike = prompt !== undefined && PROGRAMS[run.paradigm].usesModel;
  return isAlike && run.status === "paused" && pendingCallsOf(session).some(({ isQuestion }) => isQuestion);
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
    `Session "${session.id}" ${UNFINISHED[status]}. Resume it, cancel it, use send to leave a message for its next turn, or give supersede to close its open calls.`,
  );
}
