import { randomUUID } from "node:crypto";
import type { Agent, Content, Decision, Plan } from "@nonoka/core";
import { type RunResult, type SessionInfo, type StartOptions, sessionIdFor } from "@nonoka/runtime";
import type { Caller } from "../access/auth.js";
import { locate } from "../access/session-ids.js";
import { HttpError } from "../http/errors.js";
import { type Api, agentNamed } from "../options.js";
import { launch, type Started } from "./launch.js";

export type Task = { prompt: Content; reflective?: boolean | undefined } | { plan: Plan };

export interface Launched {
  sessionId: string;
  /** A result, if the request had been dealt with before. */
  run: Started | RunResult<unknown>;
}

export async function startRun(
  api: Api,
  caller: Caller,
  agent: Agent,
  task: Task,
  given: Pick<StartOptions, "sessionId" | "requestId" | "supersede" | "metadata">,
): Promise<Launched> {
  const { runner } = api;
  if ("plan" in task && !(caller.mayRunPlans ?? caller.owner === undefined))
    throw new HttpError("forbidden", "This caller may not run plans. Send a prompt, or have auth grant mayRunPlans.");
  const { id: sessionId, session } =
    given.sessionId === undefined
      ? { id: sessionIdFor(agent.name, { requestId: given.requestId, owner: caller.owner }) }
      : await locate(api, caller, given.sessionId);
  const request = { ...given, sessionId, requestId: given.requestId ?? randomUUID() };
  const ref = { sessionId, agent: agent.name, owner: session?.owner ?? caller.owner };
  const run = await launch(api, caller, ref, (common) => {
    const options = { ...request, ...common };
    if ("plan" in task) return runner.runPlanStream(agent, task.plan, options);
    if (task.reflective) return runner.runReflectiveStream(agent, task.prompt, options);
    return runner.runReactStream(agent, task.prompt, options);
  });
  return { sessionId, run };
}

export async function resumeRun(
  api: Api,
  caller: Caller,
  { id: sessionId, agent: name, owner }: SessionInfo,
  decisions: Record<string, Decision>,
): Promise<Launched> {
  if (caller.mayDecide === false && Object.keys(decisions).length > 0)
    throw new HttpError("forbidden", "This caller may not answer pending calls. Ask someone who may.");
  const agent = agentNamed(api, name);
  const run = await launch(api, caller, { sessionId, agent: name, owner }, (common, isRepeat) =>
    api.runner.resumeStream(agent, sessionId, {
      ...common,
      decisions,
      decidedBy: caller.name,
      onlyIfInterrupted: isRepeat,
    }),
  );
  return { sessionId, run };
}
