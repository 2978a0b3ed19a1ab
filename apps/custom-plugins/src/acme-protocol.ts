// Acme is a made-up model API. It takes a JSON request, and answers with server-sent events.
import type { Content, Message, ModelRequest } from "@nonoka/core";
import { sendableContent, withSendableCalls } from "@nonoka/core/provider";
import { z } from "zod";

const usage = z.object({ input: z.number(), output: z.number(), cached: z.number() });

export const AcmeEvent = z.discriminatedUnion("type", [
  z.object({ type: z.enum(["text", "reasoning"]), text: z.string(), signature: z.string().optional() }),
  z.object({ type: z.literal("call"), id: z.string(), name: z.string(), arguments: z.string() }),
  z.object({ type: z.literal("error"), message: z.string() }),
  z.object({
    type: z.literal("done"),
    finish: z.enum(["stop", "tool_calls", "length", "refusal"]),
    usage: usage.optional(),
  }),
]);

export function toAcmeRequest(request: ModelRequest): object {
  return {
    model: request.model,
    system: request.system,
    // Acme refuses a call id that is used twice, and arguments that are not an object.
    turns: withSendableCalls(request.messages).map(toTurn),
    tools: request.tools.map(({ name, description, inputSchema }) => ({ name, description, schema: inputSchema })),
    tool_choice: request.toolChoice,
    temperature: request.temperature,
    max_tokens: request.maxTokens,
  };
}

function toTurn(message: Message): object {
  if (message.role === "user") return { role: "user", parts: toParts(message.content) };
  if (message.role === "tool")
    return { role: "tool", call: message.callId, failed: message.isError, parts: toParts(message.content) };
  const parts = message.content.flatMap((part): object[] => {
    if (part.type === "text") return toParts(part.text);
    if (part.type === "tool_call")
      return [{ type: "call", id: part.id, name: part.name, arguments: JSON.parse(part.arguments) }];
    // Acme takes back only the reasoning that it signed.
    return part.opaque ? [{ type: "reasoning", text: part.text, signature: part.opaque }] : [];
  });
  return { role: "model", parts };
}

/** Acme takes inline media and no links. `sendableContent` puts a note in the place of a link. */
function toParts(content: Content): object[] {
  return sendableContent(content, (media) => media.data !== undefined).map((part) =>
    part.type === "text" ? part : { type: "media", mime: part.mediaType, base64: part.data },
  );
}
