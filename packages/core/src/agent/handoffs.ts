import { NonokaError } from "../errors/nonoka-error.js";
import { type Agent, isAgent } from "./agent.js";

const lists = new WeakMap<Agent, readonly Agent[]>();

/** The agents that this one may hand off to. Its `handoffs` is asked once, and not before they can all have been defined. */
export function handoffsOf(agent: Agent): readonly Agent[] {
  if (!agent.handoffs) return [];
  const list = lists.get(agent) ?? checked(agent, agent.handoffs());
  lists.set(agent, list);
  return list;
}

/** The agent, and all that a conversation with it can come to. The journal knows them by name. */
export function teamOf(entry: Agent): ReadonlyMap<string, Agent> {
  const team = new Map([[entry.name, entry]]);
  for (const member of team.values()) {
    for (const next of handoffsOf(member)) {
      const known = team.get(next.name);
      if (!known) team.set(next.name, next);
      // The entry agent may be a copy, with more tools or rules, of the one that the others hand back to.
      else if (known !== next && !(known === entry && next.handoffs === entry.handoffs))
        throw invalid(entry, `two of the agents that it can come to are named "${next.name}". Rename one`);
    }
  }
  return team;
}

/** A tool's name is ASCII, so a letter of another script is written as its code. */
export function handoffToolName(agentName: string): string {
  const plain = agentName.replace(/[^\w-]/gu, (char) => (char <= "~" ? "_" : Number(char.codePointAt(0)).toString(36)));
  return `transfer_to_${plain}`.slice(0, 64);
}

function checked(agent: Agent, list: readonly Agent[]): readonly Agent[] {
  if (!Array.isArray(list) || !list.every(isAgent))
    throw invalid(agent, "handoffs must give a list of agents from defineAgent()");
  const silent = list.find(({ models }) => models.length === 0);
  if (silent)
    throw invalid(agent, `it hands off to "${silent.name}", which has no model. Only an agent with one can talk`);
  if (list.some(({ name }) => name === agent.name)) throw invalid(agent, "it cannot hand off to itself");
  return [...new Set(list)];
}

function invalid({ name }: Agent, fault: string): NonokaError {
  return new NonokaError("invalid_agent", `Agent "${name}": ${fault}.`);
}
