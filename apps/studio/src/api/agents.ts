import { useQuery } from "@tanstack/preact-query";
import { get } from "./client.js";
import type { AgentInfo } from "./types.js";
import { POLL_MS } from "./use-resource.js";

/** The agents that the server can run. Undefined until they have loaded. */
export function useAgents(): AgentInfo[] | undefined {
  return useQuery({
    queryKey: ["/agents"],
    queryFn: () => get<{ agents: AgentInfo[] }>("/agents"),
    staleTime: Infinity,
    gcTime: Infinity,
    retry: true,
    retryDelay: POLL_MS,
  }).data?.agents;
}

export function useIsMissing(agent: string): boolean {
  return useAgents()?.every(({ name }) => name !== agent) ?? false;
}
