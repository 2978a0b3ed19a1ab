import { randomUUID } from "node:crypto";
import type { Agent, Content, Decision, Plan, Workflow } from "@nonoka/core";
import { OWNER } from "@nonoka/core/internal";
import {
  type RunResult,
  type SendOptions,
  type SessionInfo,
  type SessionRef,
  type StartOptions,
  sessionIdFor,
} from "@nonoka/runtime";
import type { Principal } from "../access/callers.js";
import { agentOfSession, assertMayGive, assertMayRunPlans, assertMaySteer, isFor } from "../access/permissions.js";
import { locate } from "../access/session-ids.js";
import type { Api } from "../options.js";
import { depsFor, holdRun, launch, type Started } from "./launch.js";

export type Task = { prompt: Content; reflective?: boolean | undefined } | { plan: Plan } | { input: unknown };

export interface Launched extends SessionRef {
  /** A result, if the request had been dealt with before. */
  run: Started | RunResult<unknown>;
}

export async function startRun(
  api: Api,
  caller: Principal,
  agent: Agent,
  task: Task,
  given: Pick<StartOptions, "sessionId" | "requestId" | "supersede" | "rewindTo" | "metadata" | "mayAnswerQuestion">,
): Promise<Launched> {
  const { runner } = api;
  const { id: sessionId, session } =
    given.sessionId === undefined
      ? { id: sessionIdFor(agent.name, { requestId: given.requestId, ...caller.whose }) }
      : await locate(api, caller, given.sessionId);
  // With a queue the request is made a second time, to get its result. A workflow's start is its own repeat, and a
  // new requestId would make it a second run.
  const needsKey = api.queue && (!("input" in task) || given.supersede);
  const request = { ...given, sessionId, requestId: given.requestId ?? (needsKey ? randomUUID() : undefined) };
  const { owner, tenant } = session ?? caller.whose;
  const ref = { sessionId, agent: agent.name, owner, tenant: tenant ?? undefined };
  const run = await launch(api, caller, ref, (common) => {
    const mayAnswerQuestion = given.mayAnswerQuestion !== false && isFor(caller, { by: OWNER }, owner);
    const options = { ...request, ...common, mayAnswerQuestion };
    if ("input" in task) return runner.runWorkflowStream(agent as Workflow, task.input, options);
    if ("plan" in task) return runner.runPlanStream(agent, task.plan, options);
    // Reflection may be a guardrail, which is not for a customer to leave out.
    if (task.reflective || (caller.kind === "customer" && agent.reflection))
      return runner.runReflectiveStream(agent, task.prompt, options);
    return runner.runReactStream(agent, task.prompt, options);
  });
  return { ...ref, run };
}

/** `isHeldBack`: it is only stored, since another message is about to follow. */
export async function sendMessage(
  api: Api,
  caller: Principal,
  agent: Agent,
  givenId: string,
  content: Content,
  {
    isHeldBack,
    ...given
  }: Pick<SendOptions, "when" | "requestId" | "metadata" | "replaces" | "mayAnswerQuestion"> & { isHeldBack?: boolean },
): Promise<{ sessionId: string; duplicate: boolean; after: number }> {
  const { id: sessionId, session } = await locate(api, caller, givenId);
  const { owner, tenant } = session ?? caller.whose;
  const deps = await depsFor(api, caller, { sessionId, agent: agent.name, owner, tenant: tenant ?? undefined });
  const mayAnswerQuestion = given.mayAnswerQuestion !== false && isFor(caller, { by: OWNER }, owner);
  const suspend = api.queue || isHeldBack ? AbortSignal.abort() : undefined;
  const options = { ...given, ...caller.whose, deps, suspend, mayAnswerQuestion };
  const release = holdRun(api, caller);
  const sending = api.runner.send(agent, sessionId, content, options);
  // The Runner reports a run that it cannot start.
  sending.then((sent) => (suspend ? undefined : sent.result())).then(release, release);
  return { sessionId, duplicate: (await sending).duplicate, after: (session?.length ?? 0) - 1 };
}

export async function resumeRun(
  api: Api,
  caller: Principal,
  { id: sessionId, agent: name, owner, tenant, paradigm }: SessionInfo,
  decisions: Record<string, Decision>,
): Promise<Launched> {
  const hasDecisions = Object.keys(decisions).length > 0;
  for (const decision of Object.values(decisions)) assertMayGive(caller, decision);
  // To go on with a plan that has failed, or with a fork of one, is to run it.
  if (paradigm === "plan" && !hasDecisions) assertMayRunPlans(caller);
  if (!hasDecisions) assertMaySteer(caller, { paradigm });
  const agent = agentOfSession(api, caller, name);
  const ref = { sessionId, agent: name, owner, tenant };
  const run = await launch(api, caller, ref, (common, isRepeat) =>
    api.runner.resumeStream(agent, sessionId, {
      ...common,
      decisions,
      decidedBy: caller.name,
      mayAnswer: (call) => isFor(caller, call, owner),
      onlyIfInterrupted: isRepeat,
    }),
  );
  return { ...ref, run };
}
