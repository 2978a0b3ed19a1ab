import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { Disclosure } from "../session/disclosure.js";
import type { Row } from "../session/outline.js";
import { RowDetails, statusOfRow } from "../session/row-details.js";
import { useScene } from "../session/scene.js";
import { Status } from "../shell/status.js";
import { gistOf, plain } from "../text/plain.js";

export function Call({ row }: { row: Row }): JSX.Element {
  const { args, step } = row.details;
  const asked = useMemo(() => gistOf(args), [args]);
  const summary = (
    <>
      <code>{plain(row.name)}</code>
      <span class="gist">
        {step && step !== row.name && <span class="tag">{plain(String(step))}</span>} {asked}
      </span>
      <Status status={statusOfRow(row)} />
      <Outcome row={row} />
    </>
  );
  return (
    <Disclosure id={row.id} class="call" summary={summary}>
      <RowDetails row={row} />
    </Disclosure>
  );
}

/** The start of a call's result, or else its last word of progress. */
export function Outcome({ row: { id, end, details } }: { row: Row }): JSX.Element | null {
  const { live } = useScene();
  const value = end === undefined ? live.value.progress.get(id) : (details.result ?? undefined);
  const gist = useMemo(() => gistOf(value), [value]);
  return gist ? <span class="gist outcome">{gist}</span> : null;
}
