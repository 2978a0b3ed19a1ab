import { own, type RecordedDecision } from "@nonoka/core/internal";
import type { JSX } from "preact";
import { decidedWords } from "../pending/wording.js";
import type { Row } from "../session/outline.js";
import { useDetails } from "../session/use-details.js";
import { count, duration } from "../text/figures.js";
import { gistOf, plain } from "../text/plain.js";
import { Note } from "./note.js";

const AWAITED: Record<string, string> = { approval: "approval", external: "its host", in_doubt: "a decision" };
const REFUSED: Record<string, string> = {
  media: "an image or a file",
  reasoning: "earlier reasoning",
  refused: "the text of a message or a result",
};

/** What happened between the messages: a takeover, a compaction, a wait, an event or an extension's decision. */
export function Remark({ row }: { row: Row }): JSX.Element {
  const { kind, name, status = "", start, end, details } = row;
  const decision = useDetails(row, kind === "decision").details;
  const took = duration((end ?? Date.now()) - start);
  if (kind === "takeover")
    return <Note tone="crash" icon="bolt" title={`The process died or froze. Another took over ${took} later.`} />;
  const refused = kind === "compaction" && own(REFUSED, status);
  if (refused)
    return <Note tone="quiet" icon="fold" title={`The provider refused ${refused}, so the model goes on without`} />;
  if (kind === "compaction" && status === "media_limit")
    return (
      <Note tone="quiet" icon="fold" title="Older images and files were left out of the context, to fit its limit" />
    );
  if (kind === "compaction") {
    const [before, after] = [details.tokensBefore, details.tokensAfter].map((tokens) => count(Number(tokens)));
    return <Note tone="quiet" icon="fold" title={`Context compacted from ${before} to ${after} tokens`} />;
  }
  if (kind === "event")
    return (
      <Note tone="quiet" icon="steer" title={`Received the event ${plain(name)}`}>
        {gistOf(details.data)}
      </Note>
    );
  if (kind === "handoff")
    return <Note tone="live" icon="steer" title={`${plain(String(details.from))} handed off to ${plain(name)}`} />;
  if (kind === "rewind")
    return (
      <Note
        tone="warn"
        icon="fold"
        title={`The conversation was rewound: the model no longer sees records ${details.from} to ${row.seq}`}
      />
    );
  if (kind === "continuation")
    return (
      <Note tone="quiet" icon="play" title="The workflow began again">
        {gistOf(details.input)}
      </Note>
    );
  if (kind === "wait")
    return (
      <Note tone="warn" icon="pause" title={`${name === "in_doubt" ? "In doubt. " : ""}${waitInWords(row, took)}`} />
    );
  return (
    <Note tone="live" icon="steer" title={`${plain(name)}, at ${status}`}>
      {inWords(decision as Partial<RecordedDecision>)}
    </Note>
  );
}

function waitInWords({ name, status = "", end, details }: Row, took: string): string {
  if (status === "expire") return `Expired after ${took}, with no answer`;
  const decided = decidedWords(name, status);
  if (decided) return `${decided}${details.by ? ` by ${plain(String(details.by))}` : ""} after ${took}`;
  const awaited = details.isQuestion ? "the user's answer" : own(AWAITED, name);
  if (status === "stopped") return `Was waiting for ${awaited} when the run ended`;
  const wait = `for ${awaited} for ${took}`;
  return end === undefined ? `Waiting ${wait}` : `Waited ${wait}, with no answer`;
}

function inWords(decision: Partial<RecordedDecision>): string {
  const { feedback, failure, continueLoop, disableTools, replacementContent, details } = decision;
  const lines = [
    feedback,
    failure && `Ended the run: ${failure.message}`,
    continueLoop && "Asked for another turn.",
    disableTools && "Turned tools off for the next reply.",
    replacementContent !== undefined && `Replaced the answer with: ${replacementContent}`,
  ];
  return lines.filter(Boolean).join("\n") || (JSON.stringify(details) ?? "");
}
