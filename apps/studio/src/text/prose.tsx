import { redact } from "@nonoka/core";
import { createContext, type JSX } from "preact";
import { useContext, useMemo, useState } from "preact/hooks";
import { count } from "./figures.js";
import { Markdown } from "./markdown.js";
import { inert } from "./plain.js";

/** How many characters are shown at first. */
const PREVIEW = { plain: 2000, markdown: 5000 };
/** What is read beyond a cut, so that a credential that straddles it is recognised. */
const MARGIN = 1000;
const AROUND_MATCH = 120;

/** What the reader has searched for, within the row that has it. */
export const Sought = createContext("");

interface ProseProps {
  text: string;
  class?: string;
  isMarkdown?: boolean | undefined;
  /** The text as redacted by its structure, if it is JSON. */
  redacted?: string | undefined;
  /** If `text` is only a start: the length of the whole, and what asks for the rest. */
  wholeLength?: number | undefined;
  onExpand?(): void;
}

/** Text from a user, a model or a tool. A long one shows its start, and credentials are hidden until asked for. */
export function Prose(props: ProseProps): JSX.Element {
  const { text, class: className = "prose", isMarkdown, redacted = text, wholeLength = text.length } = props;
  const [isExpanded, setExpanded] = useState(false);
  const [isRevealed, setRevealed] = useState(false);
  const preview = isMarkdown ? PREVIEW.markdown : PREVIEW.plain;
  const hide = isMarkdown ? redactMarkdown : redact<string>;
  const isCut = isExpanded ? text.length < wholeLength : wholeLength > preview;
  const [raw, safe] = useMemo(() => {
    if (!isCut) return [text, hide(redacted)];
    // What is hidden takes less room, which may bring the end of the margin into view.
    const safe = hide(redacted.slice(0, preview + MARGIN)).replace(/[\w+/=.~-]{1,200}$/, "");
    return [text.slice(0, preview), safe.slice(0, preview)];
  }, [text, redacted, isCut, preview]);
  const sought = useContext(Sought);
  const match = useMemo(
    () => (isCut && sought ? matchIn(isRevealed ? text : hide(redacted), sought, preview / 2) : ""),
    [text, redacted, isCut, sought, isRevealed, preview],
  );
  const hasHidden = useMemo(() => !raw.startsWith(safe) || (!isCut && raw !== safe), [raw, safe, isCut]);
  const shown = isRevealed ? raw : safe;
  function expand(): void {
    setExpanded(true);
    props.onExpand?.();
  }
  return (
    <>
      <div class={className}>
        {isMarkdown ? <Markdown text={shown} /> : inert(shown)}
        {match && !shown.toLowerCase().includes(sought.toLowerCase()) && <p class="match">… {inert(match)} …</p>}
        {isCut && (
          <button type="button" class="link more" onClick={expand}>
            Show all {count(wholeLength)} characters
          </button>
        )}
      </div>
      {hasHidden && (
        <button type="button" class="link reveal" onClick={() => setRevealed(!isRevealed)}>
          {isRevealed ? "Hide credentials" : "Reveal what is redacted"}
        </button>
      )}
    </>
  );
}

/** Markdown drops the backslashes of `sk\_live\_…`, which would then be drawn as the key that they had disguised. */
function redactMarkdown(text: string): string {
  const unescaped = text.replace(/(?<=\w)\\(?=[_.-])/g, "");
  const hidden = redact(unescaped);
  return hidden === unescaped && unescaped !== text ? redact(text) : hidden;
}

function matchIn(text: string, sought: string, from: number): string {
  const at = text.toLowerCase().indexOf(sought.toLowerCase(), from);
  return at < 0 ? "" : text.slice(at - AROUND_MATCH, at + sought.length + AROUND_MATCH);
}

/** Arguments or a result, to read. What is to be decided on goes in `Exact`. */
export function Value({ label, value }: { label: string; value: unknown }): JSX.Element | null {
  const [text, redacted] = useMemo(
    () => (typeof value === "string" ? [value] : [value, redact(value)].map((each) => JSON.stringify(each, null, 2))),
    [value],
  );
  if (text === undefined) return null;
  return (
    <div class="value">
      <span class="label">{label}</span>
      <Prose class="code" text={text} redacted={redacted} />
    </div>
  );
}
