import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { AgentInfo } from "./types.js";

/** The agents that the server can run. Undefined until they have loaded. */
export const Agents = createContext<AgentInfo[] | undefined>(undefined);

export function useIsMissing(agent: string): boolean {
  return useContext(Agents)?.every(({ name }) => name !== agent) ?? false;
}
