import type { RunEvent } from "@nonoka/core";
import { excerpt } from "@nonoka/core/internal";
import type { SessionInfo, SessionRef } from "@nonoka/runtime";
import { Audience } from "../customers/audience.js";
import { type CustomerEvent, CustomerEvents } from "../customers/customer-events.js";
import type { Started } from "../runs/launch.js";
import { watch } from "../sessions/records.js";
import type { ToolCall } from "./tool-call.js";

const MAX_CHARACTERS = 500;

/** Reports a run that this call has started, until the run is at rest or the call ends. It never rejects. */
export async function reportProgress(call: ToolCall, ref: SessionRef, { events, after }: Started): Promise<void> {
  const { api, ended, progress } = call;
  const { sessionId: id, owner, tenant } = ref;
  if (!progress) return void events?.cancel().catch(() => {});
  progress(`Session ${id}`);
  const write = narrator(call, ref);
  try {
    if (events) await events.pipeTo(new WritableStream({ write }), { signal: ended });
    else for await (const event of watch(api, { id, owner, tenant }, { after, signal: ended })) write(event);
  } catch {
    // The wait for the result meets the same fault, and reports it.
  }
}

/** Tells the client of each event that its caller may see. */
export function narrator(call: ToolCall, session: Pick<SessionInfo, "agent" | "owner">): (event: RunEvent) => void {
  const audience = new Audience(call.api, call.caller, session);
  const customer = audience.isStaff ? undefined : new CustomerEvents(audience);
  return (given) => {
    for (const text of (customer?.add(given) ?? [given]).map(describe))
      if (text) call.progress?.(excerpt(text, MAX_CHARACTERS));
  };
}

function describe(event: RunEvent | CustomerEvent): string | undefined {
  switch (event.type) {
    case "tool_started":
      return `${event.tool}: started`;
    case "tool_progress":
      return `${event.tool}: ${event.message}`;
    case "tool_finished":
      return `${event.tool}: ${event.status}`;
    case "handed_off":
      return `Handed off to ${event.to}`;
    default:
      return undefined;
  }
}
