import { type Agent, type Decision, NonokaError } from "@nonoka/core";
import { type Call, emptySession, JOURNAL_FORMAT, pendingCallsOf, type Session } from "@nonoka/core/internal";
import { toolsetOf } from "../dispatch/toolset.js";
import { thisHolder } from "../journal/holder.js";
import { replay } from "../journal/reader.js";
import type { Journal } from "../journal/writer.js";
import type { Environment } from "../run/environment.js";
import { assertKnownOptions } from "../run/options.js";
import { assertVisible } from "../sessions/access.js";
import { checkDecisions, type Ruling, stageRulings } from "./decisions.js";
import { type Admission, ENTRY_OPTIONS, type Entry, type EntryOptions } from "./enter.js";
import { locateTool } from "./locate-tool.js";
import { runResult } from "./result.js";

export interface ResumeOptions extends EntryOptions {
  /** By pending id. They are committed together or not at all. */
  decisions?: Readonly<Record<string, Decision>> | undefined;
  /** Who decided, for the record. The `owner` by default. */
  decidedBy?: string | undefined;
  /** For sweepers: a run that has paused or failed since it was seen is left so, and its result returned. */
  onlyIfInterrupted?: boolean | undefined;
}

export function resumeEntry(env: Environment, agent: Agent, sessionId: string, options: ResumeOptions): Entry {
  async function admit(session: Session): Promise<Admission> {
    assertKnownOptions("resume", options, [...ENTRY_OPTIONS, "decisions", "decidedBy", "onlyIfInterrupted"]);
    if (session.length === 0) assertVisible(sessionId, undefined, undefined);
    const { rulings, repeatedRun } = await checkDecisions(agent, session, options.decisions ?? {});
    if (rulings.length === 0 && repeatedRun !== undefined) return admitRepeat(env, agent, session, repeatedRun);

    const { status } = session.root.run;
    const pending = pendingCallsOf(session);
    // A call in doubt is worth another look even with no decision: its `recover` may know more by now.
    const onlyWaits =
      status === "paused" &&
      rulings.length === 0 &&
      pending.length > 0 &&
      !pending.some(({ kind }) => kind === "in_doubt");
    const isLeft =
      options.onlyIfInterrupted && rulings.length === 0
        ? status !== "running"
        : status === "completed" || status === "cancelled" || onlyWaits;
    if (isLeft) return { result: await runResult(env, agent, session) };
    return admitResume(agent, session, rulings, options.decidedBy ?? options.owner);
  }
  return { agent, sessionId, options, admit };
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
  await replay(
    env.store,
    past,
    ({ type, path }) => type === "run_started" && !path && past.root.run.number === runNumber,
  );
  return { result: await runResult(env, agent, past) };
}

function admitResume(agent: Agent, session: Session, rulings: readonly Ruling[], by: string | undefined): Admission {
  assertToolsPresent(agent, session, rulings);
  function begin(journal: Journal): Call[] {
    const takeover = session.root.run.status === "running" && session.holder !== undefined;
    journal.stage({ type: "run_resumed", format: JOURNAL_FORMAT, holder: thisHolder(), takeover });
    return stageRulings(journal, rulings, by);
  }
  return { begin, plan: session.root.run.plan?.json, resumed: true };
}

/** A deploy that removed a tool must not turn an approved or half-done call into a mere error. */
function assertToolsPresent(agent: Agent, session: Session, rulings: readonly Ruling[]): void {
  for (const call of Object.values(session.calls)) {
    const isClosed = call.result || rulings.some((ruling) => ruling.call === call && ruling.result);
    if (isClosed || call.parent !== undefined || call.waits + call.attempts === 0) continue;
    const found = locateTool(agent, session, call);
    if (found && !found.tool) throw toolMissing(session, call.tool, found.agent);
  }
  const { plan } = session.root.run;
  const tools = plan && toolsetOf(agent).byName;
  const step = plan?.json.steps.find(({ id, tool }) => !plan.steps[id] && !tools?.has(tool));
  if (step) throw toolMissing(session, step.tool, agent);
}

function toolMissing(session: Session, tool: string, agent: Agent): NonokaError {
  return new NonokaError(
    "tool_missing",
    `Session "${session.id}" needs the tool "${tool}", which agent "${agent.name}" no longer has. Restore the tool, reject the call, or cancel the session.`,
  );
}
