import { type Agent, type Decision, NonokaError, type PendingCall } from "@nonoka/core";
import {
  type Call,
  emptySession,
  isOpen,
  isUnfinished,
  JOURNAL_FORMAT,
  pendingCallsOf,
  type Session,
} from "@nonoka/core/internal";
import { toolsetOf } from "../calls/toolset.js";
import { thisHolder } from "../journal/holder.js";
import { JournalReader } from "../journal/reader.js";
import { canGoOn, hasNextPrompt, waitedForEvents } from "../journal/wake-time.js";
import type { Journal } from "../journal/writer.js";
import { PROGRAMS } from "../programs/programs.js";
import { assertOptions, sessionNotFound } from "./access.js";
import { replaysCode } from "./catch-up.js";
import { type CheckedDecision, checkDecisions, checkEdits, type MayAnswer, stageDecisions } from "./decisions.js";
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

  async function admit(session: Session, arrival: Arrival): Promise<Admission> {
    if (session.length === 0) throw sessionNotFound(sessionId);
    const { decisions, repeatedRun } = await checkDecisions(agent, session, env.clock.now(), options);
    if (decisions.length > 0 && !isFinal(session))
      return admitResume(agent, session, decisions, options.decidedBy ?? options.owner);
    if (repeatedRun !== undefined) return admitRepeat(env, agent, session, repeatedRun);

    const { status } = session.root.run;
    if (options.onlyIfInterrupted && status !== "running") return { result: await runResult(env, agent, session) };
    // A call in doubt is worth another look even with no decision: its `recover` may know more by now.
    const isWorthALook = (pending: PendingCall[]): boolean =>
      pending.length === 0 || pending.some(({ kind }) => kind === "in_doubt");
    const isAskedFor =
      status === "failed" ? !isFinal(session) : status === "paused" && isWorthALook(pendingCallsOf(session));
    if (isAskedFor) return admitResume(agent, session, [], undefined);

    const admission = await admitWake(env, agent, session, arrival);
    const mayHaveMore = "result" in admission && isUnfinished(session) && replaysCode(session);
    return mayHaveMore ? { ...admission, unlessCode: admitResume(agent, session, [], undefined) } : admission;
  }

  return { agent, sessionId, options, admit };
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
  if (hasNextPrompt(session)) return admitNextPrompt(agent, session);
  const hasNews = mayHaveEvents && waitedForEvents(session, 1).length > 0;
  const isDue = isUnfinished(session) && (hasNews || canGoOn(session, env.clock.now()));
  return status === "running" || isDue
    ? admitResume(agent, session, [], undefined)
    : { result: await runResult(env, agent, session) };
}

function admitNextPrompt(agent: Agent, { root, received }: Session): Beginning {
  const paradigm = agent.reflection ? root.run.paradigm : "react";
  const request = { paradigm, prompt: received.messages[0] };
  function begin(journal: Journal): Call[] {
    const stamp = { format: JOURNAL_FORMAT, holder: thisHolder(), agent: agent.name };
    journal.stage({ type: "run_started", ...stamp, ...request, wasReceived: true });
    return [];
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
    return status === "running"
      ? admitResume(agent, session, [], undefined)
      : { result: await runResult(env, agent, session) };
  const past = emptySession(session.id);
  await new JournalReader(env.reads, session.id).replay(
    past,
    ({ type, path }) => type === "run_started" && !path && past.root.run.number === runNumber,
  );
  return { result: await runResult(env, agent, past), isOfPastRun: true };
}

export function admitResume(
  agent: Agent,
  session: Session,
  decisions: readonly CheckedDecision[],
  by: string | undefined,
): Beginning {
  // Code that is replayed brings its own tools.
  if (!PROGRAMS[session.root.run.paradigm].catchUp) assertToolsPresent(agent, session, decisions);
  function begin(journal: Journal): Call[] {
    const takeover = session.root.run.status === "running" && session.holder !== undefined;
    journal.stage({ type: "run_resumed", format: JOURNAL_FORMAT, holder: thisHolder(), takeover });
    return stageDecisions(journal, decisions, by);
  }
  const { paradigm, plan } = session.root.run;
  return {
    begin,
    confirm: (toolOf) => checkEdits(decisions, toolOf),
    request: { paradigm, plan: plan?.json },
    resumed: true,
  };
}

/** A deploy that removed a tool must not turn an approved or half-done call into a mere error. */
function assertToolsPresent(agent: Agent, session: Session, decisions: readonly CheckedDecision[]): void {
  const closing = new Set(decisions.flatMap(({ ending }) => ending?.call ?? []));
  for (const call of Object.values(session.calls)) {
    const isClosed = !isOpen(call) || closing.has(call);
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
