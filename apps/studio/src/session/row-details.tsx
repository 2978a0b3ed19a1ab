import type { ReceiptFacts } from "@nonoka/core";
import type { JSX } from "preact";
import { Attachments } from "../conversation/attachments.js";
import { Unloaded } from "../shell/states.js";
import { moment } from "../text/figures.js";
import { Value } from "../text/prose.js";
import type { Row } from "./outline.js";
import { useDetails } from "./use-details.js";

export function RowDetails({ row }: { row: Row }): JSX.Element {
  const { details, isLoading, error } = useDetails(row);
  if (isLoading) return <Unloaded error={error} />;
  const { args, result, text, notes, media, attachments: _, ...others } = details;
  const facts = Object.entries(others).filter(([, value]) => value !== undefined);
  return (
    <>
      <Value label="Arguments" value={row.name === "w.step" ? undefined : args} />
      <Value label={row.status === "error" ? "Error" : "Result"} value={result} />
      <Attachments media={media} />
      <Value label="Notes for the model" value={(notes as string[] | undefined)?.join("\n")} />
      <Value label="Text" value={text || undefined} />
      {facts.length > 0 && <Value label="Details" value={Object.fromEntries(facts)} />}
      <span class="label">
        {moment(row.start)} · record {row.seq}
      </span>
    </>
  );
}

/** In the words that a reader wants, where the journal's would mislead. */
export function statusOfRow({ status = "", details }: Row): string {
  // A command that failed is a call that succeeded.
  const exitCode = (details.receipt as ReceiptFacts | undefined)?.exitCode;
  if (exitCode) return `exit ${exitCode}`;
  if (details.expired) return status === "ok" ? "timed_out" : "expired";
  return status;
}
