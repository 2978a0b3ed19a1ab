import { isDeepStrictEqual } from "node:util";
import { file, image, type MediaPart, receipt, toolResponse } from "@nonoka/core";
import { isObject, parseExactJson } from "@nonoka/core/internal";
import { mapText } from "../map-text.js";
import { ContentBlockSchema, type Result } from "../sdk.js";

/** A server's answer as a tool's result. Never throws: the call has happened. */
export function callResult({ content, structuredContent, isError }: Result, clean: (text: string) => string): unknown {
  const parts = [content ?? []].flat().map(partOf);
  const attachments = parts.filter((part) => typeof part !== "string");
  const texts = parts.filter((part) => typeof part === "string");
  const data = dataOf(texts, withoutCopies(structuredContent, attachments));

  const shown = isError ? mapText(data, clean) : data;
  const result = attachments.length > 0 ? toolResponse({ data: shown, attachments }) : shown;
  return isError ? receipt({ result, failed: true }) : result;
}

function partOf(given: unknown): string | MediaPart {
  const block = ContentBlockSchema.safeParse(given).data;
  switch (block?.type) {
    case "text":
      return block.text;
    case "image":
    case "audio":
      return mediaOf(block.data, block.mimeType);
    case "resource": {
      const { resource } = block;
      if ("text" in resource) return `[Resource ${resource.uri}]\n${resource.text}`;
      return mediaOf(resource.blob, resource.mimeType, resource.uri);
    }
    default:
      // A link to a resource, or a kind of content that is newer than we are.
      return JSON.stringify(given);
  }
}

/** `image` and `file` refuse some things that MCP allows: no bytes, base64 without padding, and any text as a type. */
function mediaOf(base64: string, mimeType: string | undefined, filename?: string): string | MediaPart {
  const mediaType = mimeType?.includes("/") ? mimeType : "application/octet-stream";
  const data = Buffer.from(base64, "base64").toString("base64");
  if (!data) return `[Empty: ${filename ?? "attachment"} (${mediaType})]`;
  return (mediaType.startsWith("image/") ? image : file)({ data, mediaType, filename });
}

/** Servers repeat structured content as text for older clients. The model should pay for it once. */
function dataOf(texts: readonly string[], structured: unknown): unknown {
  if (structured === undefined || structured === null) return texts.join("\n");
  const extra = texts.filter((text) => !isCopy(text, structured));
  return extra.length === 0 ? structured : { text: extra.join("\n"), structuredContent: structured };
}

function isCopy(text: string, structured: unknown): boolean {
  const candidates = [structured, ...(isObject(structured) ? Object.values(structured) : [])];
  if (candidates.includes(text)) return true;
  try {
    const parsed = parseExactJson(text);
    return candidates.some((candidate) => isDeepStrictEqual(candidate, parsed));
  } catch {
    return false;
  }
}

function withoutCopies(structured: unknown, attachments: readonly MediaPart[]): unknown {
  if (attachments.length === 0) return structured;
  return mapText(structured, (text) => (attachments.some(({ data }) => data === text) ? "[attached]" : text));
}
