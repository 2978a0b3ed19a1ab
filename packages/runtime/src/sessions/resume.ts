import { type Agent, type Decision, NonokaError, type PendingCall } from "@nonoka/core";
import {
  type Call,
  type CheckedDecision,
  callOf,
  callsAbove,
  emptySession,
  isOpen,
  isUnfinished,
  JOURNAL_FORMAT,
  type KeptMessage,
  pendingCallsOf,
  type Session,
} from "@nonoka/core/internal";
import { stageDecision } from "../calls/answers.js";
import { toolsetOf } from "../calls/toolset.js";
import { hasAnswers } from "../journal/answers.js";
import { thisHolder } from "../journal/holder.js";
import { JournalReader } from "../journal/reader.js";
import { canGoOn, hasNextPrompt, waitedForEvents } from "../journal/wake-time.js";
import type { Journal } from "../journal/writer.js";
import { PROGRAMS } from "../programs/programs.js";
import { assertOptions, sessionNotFound } from "./access.js";
import { closeOpenCalls } from "./cancel.js";
import { replaysCode } from "./catch-up.js";
import { checkDecisions, checkEdits, type MayAnswer } from "./decisions.js";
import { type Admission, type Arrival, type Beginning, ENTRY_OPTIONS, type Entry, type EntryOptions } from "./entry.js";
import type { Environment } from "./environment.js";
import { locateTool } from "./locate-tool.js";
import { isFinal, runResult } from "./result.js";

export interface ResumeOptions extends EntryOptions {
  /** By pending id. They are committed together or not at all. */
  decisions?: Readonly<Record<string, Decision>> | undefined;
  /** Who decided, for the record. The `owner` by default. */
  decidedBy?: string | undefined;
  /** Asked about each decision. Unless it gives true, all are refused with `forbidden`. Any may be made by default. */
  mayAnswer?: MayAnswer | undefined;
  /** For sweepers: a run that has paused or failed since it was seen is left so, and its result returned. */
  onlyIfInterrupted?: boolean | undefined;
}

export function resumeEntry(env: Environment, agent: Agent, sessionId: string, options: ResumeOptions): Entry {
  assertOptions("resume", options, [...ENTRY_OPTIONS, "decisions", "decidedBy", "mayAnswer", "onlyIfInterrupted"]);
  const answers = { ...options, by: options.decidedBy ?? options.owner };
  const pendingIds = Object.keys(options.decisions ?? {});
  // A decision is in time if it was when it was made, however long it then waits for the session's holder.
  const now = env.clock.now();

  async function admit(session: Session, arrival: Arrival): Promise<Admission> {
    if (session.length === 0) throw sessionNotFound(sessionId);
    const { decisions: fresh, repeatedRun } = await checkDecisions(agent, session, now, answers);
    const deciding = { fresh, pendingIds };
    if (fresh.length > 0 && !isFinal(session)) return { ...admitResume(agent, session, fresh), deciding };
    if (repeatedRun !== undefined) return { ...(await admitRepeat(env, agent, session, repeatedRun)), deciding };

    const { status } = session.root.run;
    if (options.onlyIfInterrupted && status !== "running") return { result: await runResult(env, agent, session) };
    // A call in doubt is worth another look even with no decision: its `recover` may know more by now.
    const isWorthALook = (pending: PendingCall[]): boolean =>
      pending.length === 0 || pending.some(({ kind }) => kind === "in_doubt");
    // With no call to finish, the run that a message is owed does all that a resume would, and has a budget of its own.
    const isOvertaken = (): boolean =>
      hasNextPrompt(session, env.clock.now()) && !Object.values(session.calls).some(isOpen);
    const isAskedFor =
      status === "failed"
        ? !isFinal(session) && !isOvertaken()
        : status === "paused" && isWorthALook(pendingCallsOf(session));
    if (isAskedFor) return admitResume(agent, session);

    const admission = await admitWake(env, agent, session, arrival);
    const mayHaveMore = "result" in admission && isUnfinished(session) && replaysCode(session);
    return mayHaveMore ? { ...admission, unlessCode: admitResume(agent, session) } : admission;
  }

  return { agent, sessionId, options, admit, mayJoin: pendingIds.length === 0 };
}

/** A worker's resume. It goes on only with what has been interrupted or is due. */
export function wakeEntry(env: Environment, agent: Agent, sessionId: string): Entry {
  async function admit(session: Session, arrival: Arrival): Promise<Admission> {
    if (session.length === 0) throw sessionNotFound(sessionId);
    return admitWake(env, agent, session, arrival);
  }
  return { agent, sessionId, options: {}, admit, isWake: true };
}

async function admitWake(
  env: Environment,
  agent: Agent,
  session: Session,
  { mayHaveEvents }: Arrival,
): Promise<Admission> {
  const { status } = session.root.run;
  if (hasNextPrompt(session, env.clock.now())) return admitNextPrompt(agent, session);
  const hasNews = mayHaveEvents && waitedForEvents(session, 1).length > 0;
  const isDue = isUnfinished(session) && (hasNews || canGoOn(session, env.clock.now()));
  return status === "running" || isDue ? admitResume(agent, session) : { result: await runResult(env, agent, session) };
}

function admitNextPrompt(agent: Agent, { root, received }: Session): Beginning {
  const { seq, message: prompt } = received.messages[0] as KeptMessage;
  // Reflection may be a guardrail. A background result goes on in the way that the conversation has.
  const isReflective = agent.reflection && (!prompt.source || root.run.paradigm === "reflective");
  const request = { paradigm: isReflective ? "reflective" : "react", prompt } as const;
  function begin(journal: Journal): Call[] {
    const closed = closeOpenCalls(journal, "its run had failed");
    const stamp = { format: JOURNAL_FORMAT, holder: thisHolder(), agent: agent.name, active: root.active };
    journal.stage({ type: "run_started", ...stamp, ...request, received: seq });
    return closed;
  }
  return { begin, request, resumed: false };
}

/** A request or a decision that has been seen before changes nothing. It only finishes its run, if that was interrupted. */
export async function admitRepeat(
  env: Environment,
  agent: Agent,
  session: Session,
  runNumber: number,
): Promise<Admission> {
  const { number, status } = session.root.run;
  if (number === runNumber)
    return status === "running" || (hasAnswers(session) && isUnfinished(session))
      ? admitResume(agent, session)
      : { result: await runResult(env, agent, session) };
  const past = emptySession(session.id);
  await new JournalReader(env.reads, session.id).replay(
    past,
    ({ type, path }) => type === "run_started" && !path && past.root.run.number === runNumber,
  );
  return { result: await runResult(env, agent, past), isOfPastRun: true };
}

export function admitResume(agent: Agent, session: Session, fresh: readonly CheckedDecision[] = []): Beginning {
  const decisions = [...Object.values(session.waits.decided), ...fresh];
  // Code that is replayed brings its own tools.
  if (!PROGRAMS[session.root.run.paradigm].catchUp) assertToolsPresent(agent, session, decisions);
  function begin(journal: Journal): Call[] {
    const takeover = session.root.run.status === "running" && session.holder !== undefined;
    journal.stage({ type: "run_resumed", format: JOURNAL_FORMAT, holder: thisHolder(), takeover });
    // Innermost first: a decision that finishes a call closes those below it, and theirs would go unrecorded.
    const depthOf = ({ callId }: CheckedDecision): number => callsAbove(session, callOf(session, callId)).length;
    return decisions.toSorted((a, b) => depthOf(b) - depthOf(a)).flatMap((each) => stageDecision(journal, each));
  }
  const { paradigm, plan } = session.root.run;
  return {
    begin,
    confirm: (toolOf) => checkEdits(session, fresh, toolOf),
    request: { paradigm, plan: plan?.json },
    resumed: true,
  };
}

/** A deploy that removed a tool must not turn an approved or half-done call into a mere error. */
function assertToolsPresent(agent: Agent, session: Session, decisions: readonly CheckedDecision[]): void {
  const closing = new Set(
    decisions.flatMap(({ callId, decision }) => (decision === "reject" || decision === "result" ? callId : [])),
  );
  for (const call of Object.values(session.calls)) {
    const isClosed = !isOpen(call) || closing.has(call.id);
    if (isClosed || call.waits + call.attempts === 0) continue;
    const found = locateTool(agent, session, call);
    if (found && !found.tool) throw toolMissing(session, call.tool, found.agent);
  }
  const needed = PROGRAMS[session.root.run.paradigm].toolsStillNeeded?.(session);
  const missing = needed?.find((tool) => !toolsetOf(agent).byName.has(tool));
  if (missing !== undefined) throw toolMissing(session, missing, agent);
}

function toolMissing(session: Session, tool: string, agent: Agent): NonokaError {
  return new NonokaError(
    "tool_missing",
    `Session "${session.id}" needs the tool "${tool}", which agent "${agent.name}" no longer has. Restore the tool, reject the call, or cancel the session.`,
  );
}
