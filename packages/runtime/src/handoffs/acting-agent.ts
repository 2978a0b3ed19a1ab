import type { Agent, LoopExtension, RuntimeLimits } from "@nonoka/core";
import { handoffsOf, hasConversation, type Thread, teamOf } from "@nonoka/core/internal";
import { handoffTool } from "./handoff-tool.js";

const teams = new WeakMap<Agent, ReadonlyMap<string, Agent>>();
const SHARED_LIMITS = ["maxTotalTokens", "maxCostUsd", "wallTimeoutMs"] as const;

/** The agent that a thread's run goes by. If a deploy has removed the one that had the conversation, it is the entry agent. */
export function actingAgent(entry: Agent, { active, run }: Thread): Agent {
  if (!entry.handoffs || !hasConversation(run.paradigm)) return entry;
  const team = actingTeam(entry);
  return team.get(active ?? entry.name) ?? (team.get(entry.name) as Agent);
}

/** Each agent that a conversation can come to, by name: with its handoff tools, and bound by the entry agent's rules. */
export function actingTeam(entry: Agent): ReadonlyMap<string, Agent> {
  const team =
    teams.get(entry) ??
    new Map(
      [...teamOf(entry)].map(([name, own]) => [name, withHandoffTools(own === entry ? own : boundBy(entry, own))]),
    );
  teams.set(entry, team);
  return team;
}

function withHandoffTools(agent: Agent): Agent {
  return agent.handoffs ? { ...agent, tools: [...agent.tools, ...handoffsOf(agent).map(handoffTool)] } : agent;
}

/** Whoever started the run chose the entry agent, and counts on its limits, its guardrails and the shape of its answer. */
function boundBy(entry: Agent, own: Agent): Agent {
  const runtimeLimits: RuntimeLimits = { ...own.runtimeLimits };
  for (const limit of SHARED_LIMITS) {
    const lowest = lower(entry.runtimeLimits[limit], own.runtimeLimits[limit]);
    if (lowest !== null) runtimeLimits[limit] = lowest;
  }
  const extensions = own.extensions
    .filter((each) => !entry.extensions.includes(each))
    .map((each) => (entry.extensions.some(({ name }) => name === each.name) ? renamed(each, own) : each));
  return {
    ...own,
    runtimeLimits,
    maxTurns: lower(entry.maxTurns, own.maxTurns),
    maxSteps: lower(entry.maxSteps, own.maxSteps),
    approval: [...entry.approval, ...own.approval],
    extensions: [...extensions, ...entry.extensions],
    output: entry.output ?? own.output,
  };
}

function lower(...limits: (number | null | undefined)[]): number | null {
  const given = limits.filter((limit) => typeof limit === "number");
  return given.length > 0 ? Math.min(...given) : null;
}

/** An extension's state is stored under its name. */
function renamed(extension: LoopExtension, { name }: Agent): LoopExtension {
  return {
    name: `${extension.name}@${name}`,
    beforeTurn: extension.beforeTurn?.bind(extension),
    afterToolBatch: extension.afterToolBatch?.bind(extension),
    beforeFinalAnswer: extension.beforeFinalAnswer?.bind(extension),
    afterRun: extension.afterRun?.bind(extension),
  };
}
