import { LastPage } from "@nonoka/core/internal";
import type { SessionInfo } from "@nonoka/runtime";
import type { Api } from "../options.js";
import { recordsOf } from "../sessions/records.js";
import type { Audience } from "./audience.js";
import { type CustomerEvent, CustomerEvents } from "./customer-events.js";

/** A page of the conversation as its customer had it. It is made of their events, and so shows nothing that those do not. */
export async function customerMessages(
  api: Api,
  audience: Audience,
  session: SessionInfo,
  before: number | undefined,
): Promise<{ messages: unknown[]; earlierMessages: number | undefined }> {
  const events = new CustomerEvents(audience);
  const page = new LastPage<object>({ before });
  const called = new Set<string>();
  for await (const record of recordsOf(api, session, 0, session.length)) {
    for (const event of events.add(record)) {
      const message = messageOf(event, called);
      if (message) page.add(message);
    }
  }
  return { messages: page.items, earlierMessages: page.earlier || undefined };
}

/** `called` has the model's calls that are open. Only their results are part of the conversation. */
function messageOf(event: CustomerEvent, called: Set<string>): object | undefined {
  switch (event.type) {
    case "run_started":
      return event.prompt;
    case "model_replied":
      for (const part of event.message.content) if (part.type === "tool_call") called.add(part.id);
      return event.message;
    case "tool_finished": {
      const { callId, tool, status, output: { text, media } = { text: "" } } = event;
      const content = media ? [{ type: "text", text }, ...media] : text;
      const result = { role: "tool", callId, name: tool, content, isError: status !== "ok" || undefined };
      return called.delete(callId) ? result : undefined;
    }
    case "run_ended": {
      const { answer: text, sources = [] } = event;
      const citations = sources.length > 0 ? sources : undefined;
      return text === undefined ? undefined : { role: "assistant", content: [{ type: "text", text, citations }] };
    }
    default:
      return undefined;
  }
}
