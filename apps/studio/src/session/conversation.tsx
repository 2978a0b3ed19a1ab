import { excerpt, own, type TraceSpan } from "@nonoka/core";
import type { ComponentChildren, JSX } from "preact";
import { DECIDED } from "../pending/pending-card.js";
import { Icon, type IconName } from "../shell/icon.js";
import { Status } from "../shell/status.js";
import { count, dollars, duration, words } from "../text/figures.js";
import { Prose, plain } from "../text/plain.js";
import { Attachments } from "./attachments.js";
import { Disclosure } from "./disclosure.js";
import type { JournalWindow } from "./journal-window.js";
import { SpanDetails } from "./span-details.js";
import { type SpanNode, spanStatus, spanTree } from "./span-tree.js";

interface Scene {
  window: JournalWindow;
  isLive: boolean;
  onFork(at: number): void;
}

type Props = SpanNode & { scene: Scene };

export function Conversation(scene: Scene): JSX.Element {
  return (
    <div class="thread">
      <Items nodes={spanTree(scene.window.spans)} scene={scene} />
      <Draft scene={scene} thread="" />
    </div>
  );
}

function Items({ nodes, scene }: { nodes: SpanNode[]; scene: Scene }): JSX.Element {
  return (
    <>
      {nodes.map((node) => {
        const Item =
          node.span.kind === "run"
            ? Run
            : node.span.kind === "model"
              ? Reply
              : node.span.kind === "tool"
                ? Call
                : Remark;
        return <Item key={node.span.id} {...node} scene={scene} />;
      })}
    </>
  );
}

function Run({ span, children, scene }: Props): JSX.Element {
  const record = scene.window.recordAt(span.seq);
  const started = record?.type === "run_started" ? record : undefined;
  const speaker = started?.path?.length ? `Task for ${plain(span.name)}` : started?.plan ? "Plan" : "User";
  return (
    <>
      <div class="message prompt">
        <span class="label">{speaker}</span>
        <Prose text={String(span.details.task ?? "")} />
        <Attachments parts={started?.prompt?.content} />
      </div>
      <Items nodes={children} scene={scene} />
      {(span.status === "failed" || span.status === "cancelled") && (
        <Note tone={span.status === "failed" ? "bad" : "quiet"} icon="stop" title={`Run ${span.status}`}>
          {(span.details.termination as { message: string } | undefined)?.message}
        </Note>
      )}
    </>
  );
}

function Reply({ span, scene }: Props): JSX.Element {
  const record = scene.window.recordAt(span.seq);
  const { text, error, costUsd, helper } = span.details;
  if (record?.type === "model_failed") {
    return (
      <Note tone="bad" icon="cross" title={`${plain(span.name)} failed: ${words(record.kind)}`}>
        {String(error)}
      </Note>
    );
  }
  const replied = record?.type === "model_replied" ? record : undefined;
  const reasoning = replied?.message.content.map((part) => (part.type === "reasoning" ? part.text : "")).join("");
  return (
    <div class="message reply">
      <span class="label">
        {plain(span.name)}
        {helper && " · outside the conversation"}
        {typeof costUsd === "number" && ` · ${dollars(costUsd)}`}
        {replied && !replied.path?.length && (
          <button type="button" class="link" onClick={() => scene.onFork(span.seq - 1)}>
            Fork here
          </button>
        )}
      </span>
      {reasoning && (
        <Disclosure class="reasoning" summary="Reasoning">
          <Prose text={reasoning} />
        </Disclosure>
      )}
      {(text || replied?.refusal) && <Prose text={String(text || replied?.refusal)} />}
    </div>
  );
}

function Call({ span, children, scene }: Props): JSX.Element {
  const { args, step, attachments } = span.details;
  const progress = scene.window.progress.get(span.id);
  const finished = attachments
    ? scene.window.records.find((record) => record.type === "tool_finished" && record.callId === span.id)
    : undefined;
  const summary = (
    <>
      <code>{plain(span.name)}</code>
      <span class="gist">
        {plain(excerpt(progress ?? (step ? `step ${step}` : (JSON.stringify(args) ?? "")), 200))}
      </span>
      <Status status={callStatus(span, scene.isLive)} />
    </>
  );
  return (
    <>
      <Disclosure class="call" summary={summary}>
        <SpanDetails span={span} />
        <Attachments parts={finished?.type === "tool_finished" ? finished.output.media : undefined} />
      </Disclosure>
      {children.length > 0 && (
        <div class="thread nested">
          <Items nodes={children} scene={scene} />
          <Draft scene={scene} thread={span.id} />
        </div>
      )}
    </>
  );
}

/** A command that ran and failed is a call that succeeded, which is not what the reader wants to know. */
function callStatus(span: TraceSpan, isLive: boolean): string {
  const exitCode = (span.details.receipt as { exitCode?: number } | undefined)?.exitCode;
  return exitCode ? `exit ${exitCode}` : spanStatus(span, isLive);
}

function Remark({ span }: Props): JSX.Element {
  const { kind, name, status = "", start, end, details } = span;
  const took = duration((end ?? Date.now()) - start);
  if (kind === "takeover")
    return <Note tone="crash" icon="bolt" title={`The process died or froze. Another took over ${took} later.`} />;
  if (kind === "compaction") {
    const [before, after] = [details.tokensBefore, details.tokensAfter].map((tokens) => count(Number(tokens)));
    return <Note tone="quiet" icon="fold" title={`Context compacted from ${before} to ${after} tokens`} />;
  }
  if (kind === "wait") {
    const what =
      name === "in_doubt" ? "In doubt" : name === "external" ? "Waiting for its host" : "Waiting for approval";
    const decided = own(DECIDED, status);
    const by = details.by ? ` by ${plain(String(details.by))}` : "";
    const title = decided
      ? `${name === "in_doubt" ? "In doubt. " : ""}${decided}${by} after ${took}`
      : `${what} for ${took}`;
    return <Note tone="warn" icon="pause" title={title} />;
  }
  const { feedback, ...others } = details;
  return (
    <Note tone="live" icon="steer" title={`${plain(name)}, at ${status}`}>
      {typeof feedback === "string" ? feedback : JSON.stringify(others)}
    </Note>
  );
}

interface NoteProps {
  tone: string;
  icon: IconName;
  title: string;
  children?: ComponentChildren;
}

function Note({ tone, icon, title, children }: NoteProps): JSX.Element {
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

function Draft({ scene, thread }: { scene: Scene; thread: string }): JSX.Element | null {
  const text = scene.window.drafts.get(thread);
  return text && scene.isLive ? <div class="prose draft">{plain(text)}</div> : null;
}
