import { redact } from "@nonoka/core";
import { excerpt } from "@nonoka/core/internal";
import { count } from "./figures.js";

/** What would reorder the text around it, or draw as nothing. */
const ACTIVE = /[^\P{Cc}\t\n\r]|[\p{Bidi_Control}\u{e0000}-\u{e007f}]/gu;
const PREVIEW = 2000;

export function spellOut(character: string): string {
  return character.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Text that cannot hide itself or move what is around it. */
export function inert(text: string): string {
  return text.replace(ACTIVE, spellOut);
}

export function plain(text: string): string {
  return inert(redact(text));
}

/** A value on one line. */
export function gistOf(value: unknown): string {
  if (typeof value === "string") return excerpt(plain(value.slice(0, PREVIEW)), 200);
  const { length } = JSON.stringify(value) ?? "";
  if (length > 5 * PREVIEW) return `${count(length)} characters of JSON`;
  return length === 0 ? "" : gistOf(JSON.stringify(redact(value)));
}
