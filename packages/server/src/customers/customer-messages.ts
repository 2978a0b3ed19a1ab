import { LastPage, withoutRewound } from "@nonoka/core/internal";
import type { SessionInfo } from "@nonoka/runtime";
import type { Api } from "../options.js";
import { recordsOf } from "../sessions/records.js";
import type { Audience } from "./audience.js";
import { type CustomerEvent, CustomerEvents } from "./customer-events.js";

/** A page of the conversation as its customer had it. It is made of their events, and so shows nothing that those do not. */
export function customerMessages(
  api: Api,
  audience: Audience,
  session: SessionInfo,
  before: number | undefined,
): Promise<{ messages: unknown[]; earlierMessages: number | undefined }> {
  return withoutRewound(async (isDropped) => {
    const events = new CustomerEvents(audience);
    const page = new LastPage<object>({ before });
    const called = new Set<string>();
    for await (const record of recordsOf(api, session, 0, session.length)) {
      const messages = events.add(record).flatMap((event) => messagesOf(event, called) ?? []);
      if (!isDropped(record)) for (const message of messages) page.add(message);
    }
    return { messages: page.items, earlierMessages: page.earlier || undefined };
  });
}

/** `called` has the model's calls that are open. Only their results are part of the conversation. */
function messagesOf(event: CustomerEvent, called: Set<string>): object | object[] | undefined {
  switch (event.type) {
    case "run_started":
      return event.prompt;
    case "messages_delivered":
      return event.messages.map(({ message }) => message);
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
