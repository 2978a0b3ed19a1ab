import type { ComponentChildren, JSX } from "preact";
import { useMemo } from "preact/hooks";
import { spellOut } from "./plain.js";

/** All that cannot be seen, or told from a plain space. */
const HIDDEN = /[^\P{C}\n]|[^\P{Z} ]|[\p{Default_Ignorable_Code_Point}\u2800]/gu;
const LINE = /^( *)("(?:[^"\\]|\\.)*": )?(.*)$/;
const ESCAPE = /((?:\\u[\da-f]{4})+|\\.)/;
/** Past this many characters, only the colours are left out. */
const MAX_COLOURED = 100_000;

/** JSON that parses to the very same value, and in which every character can be seen. */
export function exactJson(value: unknown): string {
  return JSON.stringify(value, null, 2).replace(HIDDEN, spellOut);
}

/** A value that is to be decided on: whole, unredacted, wrapped and never in a box that scrolls. */
export function Exact({ value }: { value: unknown }): JSX.Element {
  const json = useMemo(() => exactJson(value), [value]);
  const lines = useMemo(() => (json.length > MAX_COLOURED ? json : json.split("\n").map(colour)), [json]);
  const hasHidden = useMemo(() => /\\u[\da-f]{4}/.test(json.replaceAll("\\\\", "")), [json]);
  return (
    <>
      <pre class="code exact">{lines}</pre>
      {hasHidden && <p class="warning">It holds invisible characters, which are spelt out as \u codes.</p>}
    </>
  );
}

/** Each key and value has a box of its own, so that right-to-left text cannot swap places with its neighbour. */
function colour(line: string): JSX.Element {
  const [, indent = "", key = "", rest = ""] = LINE.exec(line) ?? [];
  return (
    <span class="line">
      <span class="key">{markEscapes(indent + key)}</span>
      <span class={/^[[\]{}]/.test(rest) ? "dim" : undefined}>{markEscapes(rest)}</span>
    </span>
  );
}

function markEscapes(text: string): ComponentChildren {
  return text.split(ESCAPE).map((piece, index) => {
    if (index % 2 === 0) return piece;
    if (piece === "\\n") return <span class="newline">{piece}</span>;
    return piece.startsWith("\\u") ? <mark>{piece}</mark> : piece;
  });
}
