import { randomUUID } from "node:crypto";
import { type Agent, type CheckpointStore, type Decision, Plan, type UserMessage, type Workflow } from "@nonoka/core";
import type { Ownership, Runner, RunResult } from "@nonoka/runtime";
import type { TestClock } from "../test-clock.js";
import type { RecordedRun } from "./recording.js";
import type { StandIn } from "./stand-in.js";

/** Where a recording is played again. */
export interface Stage {
  runner: Runner;
  clock: TestClock;
  /** Where the run's prompt goes in the conversation that has been played so far, if not at its end. */
  rewindTo: number | undefined;
  options: Ownership & { sessionId: string; deps: unknown };
}

/** Starts a recorded run anew, and answers it for as long as the recording has answers. */
export async function playAgain(stage: Stage, given: Agent, run: RecordedRun, standIn: StandIn): Promise<void> {
  const { runner, clock, options } = stage;
  const agent = withInheritedRules(standIn.workflows.agent(given), run);
  let result = await start(stage, agent, run, standIn);
  // Of a workflow's step that was tried again, only the last call is played.
  let retriesLeft = run.start.paradigm === "workflow" ? 0 : run.retries;
  while (
    result.status === "paused" ||
    result.status === "waiting" ||
    (result.status === "failed" && retriesLeft-- > 0)
  ) {
    const pending = result.status === "paused" ? result.pending : [];
    const decisions: Record<string, Decision> = {};
    let hasAnswered = false;
    for (const call of pending) {
      hasAnswered ||= await standIn.answer(call);
      const decision = await standIn.decide(call);
      if (decision) decisions[call.id] = decision;
    }
    if (result.status !== "failed" && !hasAnswered && Object.keys(decisions).length === 0) {
      const deadlines = pending.flatMap((call) => (standIn.hasExpired(call) && call.expiresAt) || []);
      if (deadlines.length > 0) clock.advance(Math.max(Math.min(...deadlines) - clock.now(), 0));
      else if (standIn.workflows.takeRest()) clock.advance(1);
      else return;
    }
    result = await runner.resume(agent, result.sessionId, { deps: options.deps, decisions });
  }
}

async function start(
  { runner, options, rewindTo }: Stage,
  agent: Agent,
  { start }: RecordedRun,
  standIn: StandIn,
): Promise<RunResult<unknown>> {
  const { plan, paradigm, input, prompt, received, seq } = start;
  const { sessionId, deps } = options;
  const starting = { ...options, supersede: true };
  if (plan) return runner.runPlan(agent, Plan.fromJSON(plan), starting);
  if (paradigm === "workflow")
    return runner.runWorkflow(agent as Workflow, input, { ...starting, requestId: `${seq}` });
  // Only a run that has completed lets a message start the next.
  const startsItself =
    received !== undefined && prompt && (await runner.describeSession(sessionId))?.status === "completed";
  await standIn.sendMessages(startsItself ? [prompt] : []);
  if (startsItself) return runner.resume(agent, sessionId, { deps });
  return runner[paradigm === "reflective" ? "runReflective" : "runReact"](agent, await standIn.prompt(), {
    ...starting,
    rewindTo,
  });
}

/** A child in a session of its own is bound by its parent's rules, except for conditions that it states again. */
function withInheritedRules(agent: Agent, { start }: RecordedRun): Agent {
  const inherited = (start.approval ?? []).filter(
    ({ tool, by, hadCondition }) => !hadCondition || !agent.approval.some((own) => own.tool === tool && own.by === by),
  );
  return inherited.length > 0 ? { ...agent, approval: [...agent.approval, ...inherited] } : agent;
}

/** Puts a message in a session's inbox. Unlike `runner.send`, it takes one that has a `source`, and starts no run. */
export async function postMessage(
  store: CheckpointStore,
  sessionId: string,
  message: UserMessage,
  isAnswer = false,
): Promise<void> {
  const {
    records: [created],
    length,
  } = await store.read(sessionId, 0, { count: 1, bytes: 0 });
  const to = { nonce: created && JSON.parse(created).nonce };
  const text = JSON.stringify({ type: "message", message, to, at: 0, seenLength: isAnswer ? length : undefined });
  await store.post(sessionId, { id: randomUUID(), text });
}
