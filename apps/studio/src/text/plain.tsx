import { redact } from "@nonoka/core";
import { excerpt } from "@nonoka/core/internal";
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { count } from "./figures.js";

/** What would reorder the text around it, or draw as nothing. */
const ACTIVE = /[^\P{Cc}\t\n\r]|[\p{Bidi_Control}\u{e0000}-\u{e007f}]/gu;
const PREVIEW = 2000;

export function spellOut(character: string): string {
  return character.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function plain(text: string): string {
  return redact(text).replace(ACTIVE, spellOut);
}

/** A value on one line. */
export function gistOf(value: unknown): string {
  if (typeof value === "string") return excerpt(plain(value.slice(0, PREVIEW)), 200);
  const { length } = JSON.stringify(value) ?? "";
  if (length > 5 * PREVIEW) return `${count(length)} characters of JSON`;
  return length === 0 ? "" : gistOf(JSON.stringify(redact(value)));
}

/** Text from a user, a model or a tool. A long one shows its start, and offers the rest. */
export function Prose({ text, class: className = "prose" }: { text: string; class?: string }): JSX.Element {
  const [isWhole, setWhole] = useState(false);
  const isCut = !isWhole && text.length > PREVIEW;
  // The margin lets a credential that straddles the cut be recognised.
  const shown = useMemo(
    () => (isCut ? plain(text.slice(0, 2 * PREVIEW)).slice(0, PREVIEW) : plain(text)),
    [text, isCut],
  );
  return (
    <div class={className}>
      {shown}
      {isCut && (
        <button type="button" class="link more" onClick={() => setWhole(true)}>
          Show all {count(text.length)} characters
        </button>
      )}
    </div>
  );
}

/** Arguments or a result, to read. What is to be decided on goes in `Exact`. */
export function Value({ label, value }: { label: string; value: unknown }): JSX.Element | null {
  const text = useMemo(() => (typeof value === "string" ? value : JSON.stringify(redact(value), null, 2)), [value]);
  if (value === undefined) return null;
  return (
    <div class="value">
      <span class="label">{label}</span>
      <Prose class="code" text={text} />
    </div>
  );
}
