import { useQuery } from "@tanstack/preact-query";
import { get } from "./client.js";
import type { AgentInfo } from "./types.js";
import { POLL_MS } from "./use-resource.js";

interface Catalog {
  agents: AgentInfo[];
  workflows: { name: string }[];
}

function useCatalog(): Catalog | undefined {
  return useQuery({
    queryKey: ["/agents"],
    queryFn: () => get<Catalog>("/agents"),
    staleTime: Infinity,
    gcTime: Infinity,
    retry: true,
    retryDelay: POLL_MS,
  }).data;
}

/** The agents that the server can run. Undefined until they have loaded. */
export function useAgents(): AgentInfo[] | undefined {
  return useCatalog()?.agents;
}

/** Whether the server has neither an agent nor a workflow of this name. */
export function useIsMissing(agent: string): boolean {
  const catalog = useCatalog();
  return catalog !== undefined && [...catalog.agents, ...catalog.workflows].every(({ name }) => name !== agent);
}
