import type { Citation, ToolOutput } from "@nonoka/core";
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
  const page = new LastPage<unknown>({ before });
  const called = new Set<unknown>();
  for await (const record of recordsOf(api, session, 0, session.length)) {
    for (const event of events.of(record)) {
      if (event.type === "model_replied") for (const id of callIdsIn(event)) called.add(id);
      const message = event.type === "tool_finished" ? called.delete(event.callId) && resultIn(event) : saidIn(event);
      if (message) page.add(message);
    }
  }
  return { messages: page.items, earlierMessages: page.earlier || undefined };
}

function callIdsIn({ message }: CustomerEvent): unknown[] {
  return (message as { content: { id?: string }[] }).content.flatMap(({ id }) => id ?? []);
}

function saidIn({ prompt, message, answer, sources, type }: CustomerEvent): unknown {
  if (type !== "run_ended" || answer === undefined) return prompt ?? message;
  const citations = (sources as Citation[]).length > 0 ? sources : undefined;
  return { role: "assistant", content: [{ type: "text", text: answer, citations }] };
}

function resultIn({ callId, tool, status, output }: CustomerEvent): object {
  const { text = "", media } = (output ?? {}) as Partial<ToolOutput>;
  const content = media ? [{ type: "text", text }, ...media] : text;
  return { role: "tool", callId, name: tool, content, isError: status !== "ok" || undefined };
}
