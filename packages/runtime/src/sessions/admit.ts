import { type Agent, NonokaError } from "@nonoka/core";
import type { Session } from "@nonoka/core/internal";
import { isAgent } from "@nonoka/core/internal";
import type { SessionRow } from "@nonoka/core/store";
import { isVisible, sessionNotFound } from "./access.js";
import type { Admission, Arrival, Entry } from "./entry.js";
import { forkIncomplete } from "./fork.js";

/** What a request comes to, once it is known that it may be made of this session at all. */
export function admit(entry: Entry, session: Session, arrival: Arrival): Promise<Admission> {
  if (session.length > 0) assertMayEnter(entry, session, session.root.agent);
  if (session.copying !== undefined) throw forkIncomplete(session.id);
  return entry.admit(session, arrival);
}

export function assertAgent(agent: Agent): void {
  if (isAgent(agent)) return;
  throw new NonokaError("invalid_agent", "A Runner takes an agent from defineAgent(), not its options.");
}

export function assertMayEnter(
  { agent, options }: Pick<Entry, "agent" | "options">,
  session: Session | SessionRow,
  itsAgent: string,
): void {
  const { id } = session;
  if (!isVisible(session, options)) throw sessionNotFound(id);
  if (itsAgent === agent.name) return;
  throw new NonokaError(
    "agent_mismatch",
    `Session "${id}" belongs to agent "${itsAgent}", not "${agent.name}". Use that agent, or another session.`,
  );
}
