import { own, type RecordedDecision, type TraceSpan } from "@nonoka/core";
import type { ComponentChildren, JSX } from "preact";
import { DECIDED } from "../pending/pending-card.js";
import { Icon, type IconName } from "../shell/icon.js";
import { count, duration } from "../text/figures.js";
import { Prose, plain } from "../text/plain.js";

const WAITS: Record<string, string> = {
  approval: "Waiting for approval",
  external: "Waiting for its host",
  in_doubt: "In doubt",
};

/** What happened between the messages: a takeover, a compaction, a wait or an extension's decision. */
export function Remark({ span }: { span: TraceSpan }): JSX.Element {
  const { kind, name, status = "", start, end, details } = span;
  const took = duration((end ?? Date.now()) - start);
  if (kind === "takeover")
    return <Note tone="crash" icon="bolt" title={`The process died or froze. Another took over ${took} later.`} />;
  if (kind === "compaction") {
    const [before, after] = [details.tokensBefore, details.tokensAfter].map((tokens) => count(Number(tokens)));
    return <Note tone="quiet" icon="fold" title={`Context compacted from ${before} to ${after} tokens`} />;
  }
  if (kind === "wait") {
    const what = own(WAITS, name);
    const decided = own(DECIDED, status);
    const by = details.by ? ` by ${plain(String(details.by))}` : "";
    const title = decided
      ? `${name === "in_doubt" ? "In doubt. " : ""}${decided}${by} after ${took}`
      : `${what} for ${took}`;
    return <Note tone="warn" icon="pause" title={title} />;
  }
  return (
    <Note tone="live" icon="steer" title={`${plain(name)}, at ${status}`}>
      {inWords(details as Partial<RecordedDecision>)}
    </Note>
  );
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

interface NoteProps {
  tone: string;
  icon: IconName;
  title: string;
  children?: ComponentChildren;
}

export function Note({ tone, icon, title, children }: NoteProps): JSX.Element {
  return (
    <div class={`note ${tone}`}>
      <Icon name={icon} />
      <div>
        <strong>{title}</strong>
        {typeof children === "string" && <Prose text={children} />}
      </div>
    </div>
  );
}
