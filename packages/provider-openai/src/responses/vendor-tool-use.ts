import type { JsonObject, ReplyPart } from "@nonoka/core";
import type { ResponseOutputItem } from "openai/resources/responses/responses";

/** One use of a tool that the vendor ran, such as `web_search_call`. The item itself is kept, to be sent back. */
export function vendorToolParts(item: ResponseOutputItem): ReplyPart[] {
  const name = /^(.+)_call$/.exec(item.type)?.[1];
  if (!name) return [];
  const opaque = item as unknown as JsonObject;
  const { action, queries, code } = opaque;
  const input = action ?? (queries ? { queries } : code ? { code } : (opaque.arguments ?? opaque.input));
  return [{ type: "reasoning", text: "", vendorTool: { name, ...(input !== undefined && { input }) }, opaque }];
}

/** Opening a page, or looking within one, is not charged as a search. */
export function isWebSearch(item: ResponseOutputItem): boolean {
  return item.type === "web_search_call" && item.status !== "failed" && (item.action?.type ?? "search") === "search";
}
