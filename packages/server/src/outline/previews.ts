import type { Json } from "@nonoka/core";
import type { Span } from "./span-feed.js";

interface Preview extends Record<string, Json> {
  start: string;
  length: number;
}

/** A row shows a message in full, and one line of anything else. */
const MESSAGE_FIELDS = ["task", "text", "commentary", "refusal", "error", "message", "feedback"];
export const MESSAGE_CHARACTERS = 6000;
const OTHER_CHARACTERS = 1000;

const previews = new WeakSet<object>();

/**
 * Puts a preview in the place of each large detail, so that what is kept does not grow with the results. Returns how
 * many characters are kept.
 */
export function keepPreviews(details: Span["details"]): number {
  let characters = 0;
  for (const [name, value] of Object.entries(details)) {
    if (isPreview(value)) characters += value.start.length;
    if (!value || isPreview(value)) continue;
    const text = typeof value === "string" ? value : JSON.stringify(value);
    const limit = MESSAGE_FIELDS.includes(name) ? MESSAGE_CHARACTERS : OTHER_CHARACTERS;
    characters += Math.min(text.length, limit);
    if (text.length <= limit) continue;
    // A slice would keep the whole text alive, so it is copied.
    const preview: Preview = { start: structuredClone(text.slice(0, limit).toWellFormed()), length: text.length };
    previews.add(preview);
    details[name] = preview;
  }
  return characters;
}

/** Each preview becomes its text, and `cut` has the length of the whole. */
export function withPreviews(kept: Span["details"]): { details: Span["details"]; cut?: Record<string, number> } {
  const details = { ...kept };
  const cut: Record<string, number> = {};
  for (const [name, value] of Object.entries(kept)) {
    if (!isPreview(value)) continue;
    details[name] = value.start;
    cut[name] = value.length;
  }
  return Object.keys(cut).length > 0 ? { details, cut } : { details };
}

function isPreview(value: unknown): value is Preview {
  return previews.has(value as object);
}
