import type { JSX } from "preact";
import type { Row } from "../session/outline.js";
import { useDetails } from "../session/use-details.js";
import { words } from "../text/figures.js";
import { Value } from "../text/prose.js";
import { Note } from "./note.js";
import { RowText } from "./row-text.js";

/** How a run ended. It stays in its place when the run is resumed or followed up. */
export function Ending({ row }: { row: Row }): JSX.Element {
  const { status } = row;
  const { reason, result } = useDetails(row, status === "completed").details;
  if (status === "completed")
    return (
      <Note tone="good" icon="check" title="Workflow completed">
        <Value label="Result" value={result ?? undefined} />
      </Note>
    );
  const why = reason && reason !== status ? `: ${words(String(reason))}` : "";
  return (
    <Note tone={status === "failed" ? "bad" : "quiet"} icon="stop" title={`Run ${status}${why}`}>
      <RowText row={row} name="message" />
    </Note>
  );
}
