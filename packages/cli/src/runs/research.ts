import { type AssistantMessage, type Citation, type ReasoningPart, redact, textOf } from "@nonoka/core";
import { answerOf } from "@nonoka/core/internal";
import { oneLine, visibleJson } from "../terminal/plain-text.js";

export type VendorToolUse = NonNullable<ReasoningPart["vendorTool"]>;

const MAX_URL_LENGTH = 2000;

export function vendorToolsOf({ content }: AssistantMessage): VendorToolUse[] {
  return content.flatMap((part) => (part.type === "reasoning" && part.vendorTool) || []);
}

/** What a reply says beside its answer. Empty if the reply is all answer, or all commentary. */
export function commentaryOf(message: AssistantMessage): string {
  if (answerOf(message) === textOf(message)) return "";
  return message.content.flatMap((part) => (part.type === "text" && part.commentary ? part.text : [])).join("\n");
}

export function vendorToolLine({ name, input }: VendorToolUse, length: number): string {
  const asked = input === undefined ? "" : ` ${oneLine(visibleJson(redact(input)), length)}`;
  return `→ ${oneLine(name)}${asked} (run by the vendor)`;
}

export function sourceLine({ title = "", url = "" }: Citation, index: number): string {
  return `[${index + 1}] ${[oneLine(title), oneLine(redact(url), MAX_URL_LENGTH)].filter(Boolean).join(" · ")}`;
}
