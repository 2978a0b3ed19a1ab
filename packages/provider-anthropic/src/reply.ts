import type Anthropic from "@anthropic-ai/sdk";
import { type Citation, type Json, ModelError, type ModelReply, type ReplyPart, type TokenUsage } from "@nonoka/core";
import { parseArguments } from "@nonoka/core/provider";
import type { Block, Segment } from "./segment.js";

export function replyOf({ blocks, stopReason, explanation }: Segment, usage: TokenUsage | undefined): ModelReply {
  // As with our own tools, what the model says before it uses one is not its answer.
  const lastUse = blocks.findLastIndex(({ type }) => type === "server_tool_use");
  const content = blocks.flatMap((block, at): ReplyPart | [] => {
    const part = partOf(block, blocks);
    return part?.type === "text" && at < lastUse ? { ...part, commentary: true } : (part ?? []);
  });
  const reply = { content, usage, ...(content.some((part) => part.opaque) && { boundToPrefix: true }) };
  switch (stopReason) {
    case "schema_enforcement_failed":
      throw new ModelError("bad_reply", "The server could not hold the reply to its schema.");
    case "model_context_window_exceeded":
      throw new ModelError("context_overflow", "The model's context window filled up before the reply was finished.");
    case "refusal":
      return { ...reply, finish: "refusal", refusal: explanation ?? undefined };
    case "max_tokens":
      return { ...reply, finish: "length" };
    default:
      return { ...reply, finish: content.some((part) => part.type === "tool_call") ? "tool_calls" : "stop" };
  }
}

/** A block in the form in which the server takes it back. It refuses blank text. */
export function resent({ written, whole, ...block }: Block): Anthropic.ContentBlockParam[] {
  if (block.type === "text") {
    const citations = block.citations?.length ? block.citations.map(resentCitation) : undefined;
    return block.text.trim() ? [{ type: "text", text: block.text, citations }] : [];
  }
  const input = written || whole;
  return [{ ...block, ...(input && { input: parseArguments(input) ?? {} }) }];
}

function partOf(block: Block, all: readonly Block[]): ReplyPart | undefined {
  switch (block.type) {
    case "text": {
      const { text, citations } = block;
      if (!text || !citations?.length) return text ? { type: "text", text } : undefined;
      const opaque = { citations: citations.map(resentCitation) } as unknown as Json;
      return { type: "text", text, citations: citations.map((each) => citationOf(each, all)), opaque };
    }
    case "thinking": {
      const { thinking, signature } = block;
      return { type: "reasoning", text: thinking, ...(signature && { opaque: { signature } }) };
    }
    case "redacted_thinking":
      return { type: "reasoning", text: "", opaque: { data: block.data } };
    case "tool_use": {
      const written = block.written || block.whole || "{}";
      return { type: "tool_call", name: block.name, arguments: written, ...(block.id && { wireId: block.id }) };
    }
    default: {
      if (block.type !== "server_tool_use" && !("tool_use_id" in block)) return undefined;
      const kept = resent(block)[0] as { input: Json };
      const use = block.type === "server_tool_use" && { vendorTool: { name: block.name, input: kept.input } };
      return { type: "reasoning", text: "", ...use, opaque: { block: kept } };
    }
  }
}

/** A reply's citation has a field that a request's may not. */
function resentCitation(citation: Anthropic.TextCitation): Anthropic.TextCitationParam {
  if (!("file_id" in citation)) return citation;
  const { file_id: _, ...rest } = citation;
  return rest;
}

function citationOf(citation: Anthropic.TextCitation, blocks: readonly Block[]): Citation {
  const title = "document_title" in citation ? citation.document_title : citation.title;
  const url = "url" in citation ? citation.url : "source" in citation ? citation.source : fetchedUrl(title, blocks);
  return { ...(url && { url }), ...(title && { title }), quote: citation.cited_text };
}

/** A fetched page is cited as a document, with no address. Its title leads back to one, unless two pages share it. */
function fetchedUrl(title: string | null, blocks: readonly Block[]): string | undefined {
  const urls = blocks.flatMap((block) => {
    const page = block.type === "web_fetch_tool_result" ? block.content : undefined;
    return page?.type === "web_fetch_result" && (page.content.title ?? null) === title ? page.url : [];
  });
  return new Set(urls).size === 1 ? urls[0] : undefined;
}
