import {
  type ContentPart,
  type Message,
  type ModelReply,
  type ModelRequest,
  type ReplyPart,
  redact,
  textOf,
} from "@nonoka/core";
import type { Attributes } from "@opentelemetry/api";

type Part = ContentPart | (ReplyPart & { id?: string });

const MAX_TEXT_CHARACTERS = 16_000;
const MAX_HISTORY_CHARACTERS = 64_000;
/** Redaction looks this far past a cut, so that it still knows a credential that straddles it. */
const LOOK_AHEAD = 4000;

export function safeText(text: string, maxLength = MAX_TEXT_CHARACTERS): string {
  const safe = redact(text.slice(0, maxLength + LOOK_AHEAD));
  const isWhole = safe.length <= maxLength && text.length <= maxLength + LOOK_AHEAD;
  return isWhole ? safe : `${safe.slice(0, maxLength).toWellFormed()}…`;
}

/** Data is redacted as data, where a telling key hides a value of any shape. */
export function safeJson(value: unknown): string {
  if (typeof value === "string") return safeText(value);
  const json = JSON.stringify(redact(value), (_, item) => (isMediaPart(item) ? describeMedia(item) : item)) ?? "null";
  return json.length > MAX_TEXT_CHARACTERS ? `${json.slice(0, MAX_TEXT_CHARACTERS).toWellFormed()}…` : json;
}

/** The newest messages that fit: a whole history on every span would grow with the square of the run. */
export function requestContent({ system, messages }: ModelRequest): Attributes {
  const newestFirst: string[] = [];
  for (let left = MAX_HISTORY_CHARACTERS; left > 0 && newestFirst.length < messages.length; ) {
    const message = messages.at(-1 - newestFirst.length) as Message;
    const json = JSON.stringify({ role: message.role, parts: partsOf(message) });
    newestFirst.push(json);
    left -= json.length;
  }
  return {
    "gen_ai.system_instructions": system && JSON.stringify([{ type: "text", content: safeText(system) }]),
    "gen_ai.input.messages": `[${newestFirst.toReversed().join(",")}]`,
    "nonoka.input.messages_omitted": messages.length - newestFirst.length || undefined,
  };
}

export function replyContent({ content, finish }: ModelReply): Attributes {
  const finish_reason = finish === "tool_calls" ? "tool_call" : finish;
  const message = { role: "assistant", parts: toParts(content), finish_reason };
  return { "gen_ai.output.messages": JSON.stringify([message]) };
}

function partsOf(message: Message): object[] {
  if (message.role === "tool")
    return [{ type: "tool_call_response", id: message.callId, response: safeEncoded(textOf(message)) }];
  // It quotes earlier calls and results cut short, where redaction no longer knows a credential by its shape.
  if (message.role === "user" && message.source === "compaction") return [{ type: "compaction" }];
  const { content } = message;
  return typeof content === "string" ? [toPart({ type: "text", text: content })] : toParts(content);
}

/** A part that is all opaque data, such as the result of a vendor's tool, has nothing to show. */
function toParts(parts: readonly Part[]): object[] {
  return parts.filter((part) => part.type !== "reasoning" || part.text || part.vendorTool).map(toPart);
}

/** Opaque data and the bytes of images and files are never exported. */
function toPart(part: Part): object {
  if (part.type === "reasoning" && part.vendorTool) {
    const name = safeText(part.vendorTool.name);
    const { input } = part.vendorTool;
    const given = input === undefined ? undefined : safeEncoded(JSON.stringify(input));
    return { type: "server_tool_call", name, server_tool_call: { type: name, arguments: given } };
  }
  if (part.type === "text" || part.type === "reasoning") return { type: part.type, content: safeText(part.text) };
  if (part.type !== "tool_call") return describeMedia(part);
  return { type: part.type, id: part.id, name: safeText(part.name), arguments: safeEncoded(part.arguments) };
}

/** Arguments and results are text in a message, but mostly JSON. They stay text if they are not, or were cut. */
function safeEncoded(text: string): unknown {
  const given = parse(text);
  const safe = given === undefined ? safeText(text) : safeJson(given);
  return parse(safe) ?? safe;
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function isMediaPart(
  value: { type?: unknown; mediaType?: unknown } | null,
): value is { type: string; mediaType: string } {
  return (value?.type === "image" || value?.type === "file") && typeof value.mediaType === "string";
}

function describeMedia({ type, mediaType }: { type: string; mediaType: string }): object {
  return { type, mime_type: mediaType };
}
