import type { CallResult, TraceSpan } from "@nonoka/core";
import type { JSX } from "preact";
import { Value } from "../text/plain.js";
import { Attachments } from "./attachments.js";

export function SpanDetails({ span, finished }: { span: TraceSpan; finished: CallResult | undefined }): JSX.Element {
  const { args, result, text, ...others } = span.details;
  const facts = Object.entries(others).filter(([, value]) => value !== undefined);
  return (
    <>
      <Value label="Arguments" value={args} />
      <Value label="Result" value={result} />
      <Attachments parts={finished?.output.media} />
      <Value label="Notes for the model" value={finished?.notes?.join("\n")} />
      <Value label="Text" value={text || undefined} />
      {facts.length > 0 && <Value label="Details" value={Object.fromEntries(facts)} />}
      <span class="label">
        {new Date(span.start).toLocaleString()} · record {span.seq}
      </span>
    </>
  );
}
