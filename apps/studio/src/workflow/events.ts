import type { JsonSchema } from "@nonoka/core";
import { useResource } from "../api/use-resource.js";

export interface EventInfo {
  name: string;
  dataSchema?: JsonSchema;
}

/** The events in the config. Undefined until they have loaded. */
export function useEvents(): EventInfo[] | undefined {
  return useResource<{ events: EventInfo[] }>("/events").data?.events;
}

/** The event that "paid" or "paid:7" is one of. As on the server, the longest name wins. */
export function kindOf(events: readonly EventInfo[], name: string): EventInfo | undefined {
  const kinds = events.filter((each) => name === each.name || name.startsWith(`${each.name}:`));
  return kinds.sort((a, b) => b.name.length - a.name.length)[0];
}
