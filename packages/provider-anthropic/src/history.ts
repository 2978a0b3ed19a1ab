import type Anthropic from "@anthropic-ai/sdk";
import type { AssistantPart, Content, ContentPart, MediaPart, Message } from "@nonoka/core";
import { isObject } from "@nonoka/core/internal";
import {
  EMPTY_TEXT,
  parseArguments,
  sendableContent,
  withSendableCalls,
  withTextOnlyResults,
} from "@nonoka/core/provider";

export interface Turn {
  role: "user" | "assistant";
  content: Anthropic.ContentBlockParam[];
}

type InputBlock = Anthropic.TextBlockParam | Anthropic.ImageBlockParam | Anthropic.DocumentBlockParam;

/** Turns that alternate, beginning and ending with the user's. Results come first in theirs. */
export function turnsOf(messages: readonly Message[]): Turn[] {
  const turns: Turn[] = [];
  const yieldToAssistant = (): void => {
    if (turns.at(-1)?.role !== "user") turns.push({ role: "user", content: [{ type: "text", text: "Continue." }] });
  };
  // An error result may hold only text.
  const sendable = withSendableCalls(messages, /^[\w-]+$/).flatMap((message) =>
    message.role === "tool" && message.isError ? withTextOnlyResults([message]) : message,
  );
  for (const message of withWholeVendorUses(sendable)) {
    if (message.role === "assistant") {
      const content = assistantBlocks(message.content);
      if (content.length === 0) continue;
      yieldToAssistant();
      turns.push({ role: "assistant", content });
      continue;
    }
    const blocks = inputBlocks(message.content);
    const content: Turn["content"] =
      message.role === "tool"
        ? [{ type: "tool_result", tool_use_id: message.callId, content: blocks, is_error: message.isError }]
        : blocks;
    const last = turns.at(-1);
    if (last?.role === "user") last.content.push(...content);
    else turns.push({ role: "user", content });
  }
  yieldToAssistant();
  const isResult = (block: Anthropic.ContentBlockParam): number => Number(block.type === "tool_result");
  for (const { content } of turns) content.sort((a, b) => isResult(b) - isResult(a));
  return turns;
}

/**
 * The server refuses a vendor tool's use with no result, as in a reply that was cut off, and a result with no use. The
 * exception is a use beside calls of ours: it runs once their results arrive, if nothing else arrives with them.
 */
function withWholeVendorUses(messages: Message[]): Message[] {
  const blocks = messages.flatMap((message) =>
    message.role === "assistant" ? message.content.map(vendorBlockOf) : [],
  );
  const uses = new Set(blocks.map((block) => block?.id));
  const results = new Set(blocks.map((block) => block?.tool_use_id));
  const waiting = messages.at(-1)?.role === "tool" ? messages.findLast(({ role }) => role !== "tool") : undefined;
  return messages.map((message) => {
    if (message.role !== "assistant") return message;
    const content = message.content.filter((part) => {
      const { id, tool_use_id } = vendorBlockOf(part) ?? {};
      if (tool_use_id) return uses.has(tool_use_id);
      return !id || results.has(id) || message === waiting;
    });
    return { ...message, content };
  });
}

function vendorBlockOf({ opaque }: AssistantPart): Record<string, unknown> | undefined {
  return isObject(opaque) && isObject(opaque.block) ? opaque.block : undefined;
}

function assistantBlocks(parts: readonly AssistantPart[]): Turn["content"] {
  const blocks = parts.flatMap((part) => assistantBlock(part) ?? []);
  // A turn may not end in thinking, as one that was cut off does.
  return blocks.slice(0, blocks.findLastIndex((block) => !block.type.endsWith("thinking")) + 1);
}

function assistantBlock(part: AssistantPart): Anthropic.ContentBlockParam | undefined {
  if (part.type === "text") {
    const { citations }: Pick<Anthropic.TextBlockParam, "citations"> = isObject(part.opaque) ? part.opaque : {};
    return part.text.trim() ? { type: "text", text: part.text, citations } : undefined;
  }
  if (part.type === "tool_call") {
    return { type: "tool_use", id: part.id, name: part.name, input: parseArguments(part.arguments) };
  }
  if (!isObject(part.opaque)) return undefined;
  const { signature, data, block } = part.opaque;
  if (block) return block as unknown as Anthropic.ContentBlockParam;
  if (typeof signature === "string") return { type: "thinking", thinking: part.text, signature };
  return typeof data === "string" ? { type: "redacted_thinking", data } : undefined;
}

function inputBlocks(content: Content): InputBlock[] {
  const parts = sendableContent(content, accepts);
  return (parts.length > 0 ? parts : [EMPTY_TEXT]).map(inputBlock);
}

function accepts({ mediaType }: MediaPart): boolean {
  return /^(image\/(png|jpeg|gif|webp)|application\/pdf)$/.test(mediaType);
}

function inputBlock(part: ContentPart): InputBlock {
  if (part.type === "text") return { type: "text", text: part.text };
  const { url, data = "" } = part;
  if (part.type === "image") {
    const media_type = part.mediaType as Anthropic.Base64ImageSource["media_type"];
    return { type: "image", source: url ? { type: "url", url } : { type: "base64", media_type, data } };
  }
  return {
    type: "document",
    title: part.filename,
    source: url ? { type: "url", url } : { type: "base64", media_type: "application/pdf", data },
  };
}
