import { type Agent, type Decision, NonokaError, type PendingCall } from "@nonoka/core";
import { OWNER, withBackgroundAgents } from "@nonoka/core/internal";
import type { Ownership, SessionInfo } from "@nonoka/runtime";
import { HttpError } from "../http/errors.js";
import type { Api } from "../options.js";
import type { Principal } from "./callers.js";

/** Whether a wait in a session of this owner is for the caller. */
export function isFor(caller: Principal, { by }: Pick<PendingCall, "by">, owner: string | undefined): boolean {
  const { kind, roles, mayDecide } = caller;
  if (mayDecide === false) return false;
  if (kind === "operator") return true;
  if (kind === "customer") return by === OWNER || mayDecide === true;
  // Many firms have a role called "owner", which is not the customer. A session with no owner has no customer to ask.
  return by === OWNER ? owner === undefined : by === undefined || roles.includes(by);
}

export function assertMayGive({ kind, mayDecide }: Principal, decision: Decision): void {
  if (mayDecide === false)
    throw new HttpError("forbidden", "This caller may not answer pending calls. Ask someone who may.");
  // An edit calls the tool with arguments that the model never proposed, as a plan does.
  if (kind === "customer" && !mayDecide && decision.type === "approve" && decision.args !== undefined)
    throw new HttpError("forbidden", "A customer may approve or reject a call, but not edit its arguments.");
}

export function mayRunPlans({ kind, mayRunPlans }: Principal): boolean {
  return mayRunPlans ?? kind !== "customer";
}

export function assertMayRunPlans(caller: Principal): void {
  if (mayRunPlans(caller)) return;
  throw new HttpError("forbidden", "This caller may not run plans. Send a prompt, or have auth grant mayRunPlans.");
}

/** A cancel undoes nothing and a resume repeats failed steps, so where a workflow stops is not for a customer to choose. */
export function assertMaySteer({ kind }: Principal, { paradigm }: Pick<SessionInfo, "paradigm">): void {
  if (kind !== "customer" || paradigm !== "workflow") return;
  throw new HttpError(
    "forbidden",
    "A customer may answer a workflow's calls, but not cancel or resume it. Ask the staff.",
  );
}

/** Whether sessions of this agent or workflow exist for the caller. Work that their agents start for them does. */
export function seesSessionsOf(api: Api, caller: Principal, name: string): boolean {
  if (mayUseAgent(caller, name)) return true;
  const listed = caller.agents?.flatMap((each) => api.resumable.get(each) ?? []) ?? [];
  return [...withBackgroundAgents(listed)].some((each) => each.name === name);
}

function mayUseAgent({ agents }: Principal, name: string): boolean {
  return agents?.includes(name) ?? true;
}

export function agentsFor({ agents }: Api, caller: Principal): Agent[] {
  return [...agents.values()].filter(({ name }) => mayUseAgent(caller, name));
}

/** The agent or workflow of a session that the caller sees. */
export function agentOfSession(api: Api, caller: Principal, name: string): Agent {
  return api.resumable.get(name) ?? agentNamed(api, caller, name);
}

/** An agent that the caller may not use gets the same error as one that does not exist. */
export function agentNamed(api: Api, caller: Principal, name: string): Agent {
  const agent = api.agents.get(name);
  if (agent && mayUseAgent(caller, name)) return agent;
  const names = agentsFor(api, caller).map((each) => each.name);
  throw new NonokaError(
    "agent_not_found",
    `This server has no agent ${JSON.stringify(name)}. It has: ${names.join(", ") || "none"}.`,
  );
}

/** Whether what a request asks for lies within what its caller may see. */
export function isWithin(whose: Ownership, asked: Ownership): boolean {
  return (["owner", "tenant"] as const).every((key) => !(key in whose && key in asked) || whose[key] === asked[key]);
}
