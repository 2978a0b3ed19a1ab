import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useResource } from "../api/use-resource.js";
import { outlinePath } from "../session/outline.js";
import { useScene } from "../session/scene.js";
import { Failure } from "../shell/states.js";
import { count } from "../text/figures.js";

/** Each search reads the whole journal, so it waits for a pause in the typing. */
const TYPING_MS = 250;
const MAX_LENGTH = 500;

/** Searches the whole session, and steps through the rows that match. */
export function SearchBox(): JSX.Element {
  const { session, reading } = useScene();
  const typed = reading.sought.value.trim();
  const [text, setText] = useState(typed);
  useEffect(() => {
    const timer = setTimeout(() => setText(typed), TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  const path = text && text === typed ? outlinePath(session.id, "search", { text }) : undefined;
  const { data, error, refetch } = useResource<{ total: number; rows: string[] }>(path);
  const rows = data?.rows ?? [];
  const current = rows.indexOf(reading.marked.value ?? "");

  /** The row that was opened only because it matched. */
  const opened = useRef<string>(undefined);
  function show(index: number): void {
    const row = rows.at(index % rows.length);
    if (row === undefined) return;
    if (opened.current) reading.setOpen(opened.current, false);
    opened.current = reading.opened.peek().includes(row) ? undefined : row;
    reading.setOpen(row, true);
    reading.show(row);
  }
  // A search that a reload has brought back leaves the reader where they were.
  const isNew = useRef(false);
  useEffect(() => {
    if (!data || !isNew.current) return;
    isNew.current = false;
    show(0);
  }, [data]);
  const step = (by: 1 | -1): void => show(current < 0 && by < 0 ? -1 : current + by);
  function onKeyDown({ key, shiftKey, isComposing }: KeyboardEvent): void {
    if (key !== "Enter" || isComposing || !data) return;
    // A live session may have more by the time that the reader has seen them all.
    if (!shiftKey && current === rows.length - 1) void refetch();
    step(shiftKey ? -1 : 1);
  }

  return (
    <search class="search">
      <input
        type="search"
        aria-label="Search this session"
        aria-keyshortcuts="/"
        placeholder="Search this session"
        maxLength={MAX_LENGTH}
        value={reading.sought.value}
        onInput={({ currentTarget }) => {
          isNew.current = true;
          reading.seek(currentTarget.value);
        }}
        onKeyDown={onKeyDown}
      />
      {typed && !error && <output class="dim">{data ? tally(current, rows.length, data.total) : "Searching…"}</output>}
      {rows.length > 0 && (
        <>
          <button type="button" class="ghost" aria-label="Previous match" onClick={() => step(-1)}>
            ↑
          </button>
          <button type="button" class="ghost" aria-label="Next match" onClick={() => step(1)}>
            ↓
          </button>
        </>
      )}
      <Failure error={error} />
    </search>
  );
}

function tally(current: number, listed: number, total: number): string {
  if (total === 0) return "No match";
  if (current < 0) return `${count(total)} found`;
  return `${count(current + 1)} of ${listed < total ? "the first " : ""}${count(listed)}`;
}
