import { type Citation, type ReasoningPart, redact } from "@nonoka/core";
import { oneLine, visibleJson } from "../terminal/plain-text.js";

export type VendorToolUse = NonNullable<ReasoningPart["vendorTool"]>;

const MAX_URL_LENGTH = 2000;

export function vendorToolLine({ name, input }: VendorToolUse, length: number): string {
  const asked = input === undefined ? "" : ` ${oneLine(visibleJson(redact(input)), length)}`;
  return `→ ${oneLine(name)}${asked} (run by the vendor)`;
}

export function sourceLine({ title = "", url = "" }: Citation, index: number): string {
  return `[${index + 1}] ${[oneLine(title), oneLine(redact(url), MAX_URL_LENGTH)].filter(Boolean).join(" · ")}`;
}
