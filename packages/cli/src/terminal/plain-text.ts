import { stripVTControlCharacters } from "node:util";
import { excerpt } from "@nonoka/core/internal";

/** What could move the cursor, restyle the screen or reorder a line. Tabs and line feeds do none of those. */
const ACTIVE = /[^\P{Cc}\t\n]|[\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;
/** Those, and all else that cannot be seen. */
const HIDDEN = /[^\P{Cc}\n]|[\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;

/** Text that a terminal will only display. */
export function plainText(text: string): string {
  return text.replaceAll("\r", "").replace(ACTIVE, spellOut);
}

/** The start of a text, for use within one of our own lines. */
export function oneLine(text: string, length = 100): string {
  return plainText(excerpt(stripVTControlCharacters(excerpt(text, length * 10)), length));
}

/** JSON that parses to the very same value, and in which every character can be seen. */
export function visibleJson(value: unknown, indent?: number): string {
  const json = JSON.stringify(value, (_, item) => (typeof item === "bigint" ? String(item) : item), indent);
  return (json ?? "null").replace(HIDDEN, spellOut);
}

function spellOut(character: string): string {
  return character.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
