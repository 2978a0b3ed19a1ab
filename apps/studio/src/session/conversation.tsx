import type { JournalRecord, SpanKind, Termination } from "@nonoka/core";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { Status } from "../shell/status.js";
import { dollars, words } from "../text/figures.js";
import { gistOf, Prose, plain, Value } from "../text/plain.js";
import { Attachments } from "./attachments.js";
import { Disclosure } from "./disclosure.js";
import type { JournalWindow } from "./journal-window.js";
import { Note, Remark } from "./remark.js";
import { ReplyContent } from "./reply-content.js";
import { SpanDetails } from "./span-details.js";
import { type SpanNode, spanStatus, spanTree } from "./span-tree.js";

interface Scene {
  window: JournalWindow;
  isLive: boolean;
  onFork(at: number): void;
}

type Props = SpanNode & { scene: Scene };

const ITEMS: Partial<Record<SpanKind, (props: Props) => JSX.Element>> = { run: Run, model: Reply, tool: Call };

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
        const Item = ITEMS[node.span.kind] ?? Remark;
        return <Item key={node.span.id} {...node} scene={scene} />;
      })}
    </>
  );
}

function Run({ span, children, scene }: Props): JSX.Element {
  const record = scene.window.recordAt(span.seq);
  const started = record?.type === "run_started" ? record : undefined;
  const isWorkflow = started?.paradigm === "workflow";
  return (
    <>
      <div class="message prompt">
        <span class="label">{speakerOf(span.name, started)}</span>
        {isWorkflow ? (
          <Value label="Input" value={span.details.input} />
        ) : (
          <Prose text={String(span.details.task ?? "")} />
        )}
        <Attachments parts={started?.prompt?.content} />
      </div>
      <Items nodes={children} scene={scene} />
      {isWorkflow && span.status === "completed" && !started.path?.length && (
        <div class="message reply">
          <Value label="Result" value={span.details.result} />
        </div>
      )}
      {(span.status === "failed" || span.status === "cancelled") && (
        <Note tone={span.status === "failed" ? "bad" : "quiet"} icon="stop" title={`Run ${span.status}`}>
          {(span.details.termination as Termination | undefined)?.message}
        </Note>
      )}
    </>
  );
}

function speakerOf(name: string, started: JournalRecord<"run_started"> | undefined): string {
  if (started?.paradigm === "workflow") return `Workflow ${plain(name)}`;
  if (started?.path?.length) return `Task for ${plain(name)}`;
  if (started?.prompt?.source === "background") return "From the background";
  return started?.plan ? "Plan" : "User";
}

function Reply({ span, scene }: Props): JSX.Element {
  const record = scene.window.recordAt(span.seq);
  const { text, error, costUsd, point } = span.details;
  if (record?.type === "model_failed") {
    const what =
      record.kind === "bad_reply" ? "wrote a reply that its server could not use" : `failed: ${words(record.kind)}`;
    return (
      <Note tone="bad" icon="cross" title={`${plain(span.name)} ${what}`}>
        {String(error)}
      </Note>
    );
  }
  const replied = record?.type === "model_replied" ? record : undefined;
  return (
    <div class="message reply">
      <span class="label">
        {plain(span.name)}
        {point && " · outside the conversation"}
        {typeof costUsd === "number" && ` · ${dollars(costUsd)}`}
        {replied && !replied.path?.length && (
          <button type="button" class="link" onClick={() => scene.onFork(span.seq - 1)}>
            Fork here
          </button>
        )}
      </span>
      {replied ? <ReplyContent message={replied.message} /> : text && <Prose text={String(text)} />}
      {!text && replied?.refusal && <Prose text={replied.refusal} />}
    </div>
  );
}

function Call({ span, children, scene }: Props): JSX.Element {
  const { args, result } = span.details;
  const [asked, answered] = useMemo(() => [gistOf(args), gistOf(result)], [args, result]);
  const finished = scene.window.results.get(span.id);
  const outcome = answered || (!finished && gistOf(scene.window.progress.get(span.id)));
  const request = scene.window.recordAt(span.seq);
  const key = request?.type === "tool_requested" && "after" in request.origin && request.origin.step;
  const summary = (
    <>
      <code>{plain(span.name)}</code>
      <span class="gist">
        {key && <span class="tag">{plain(key)}</span>} {span.name !== "w.step" && asked}
      </span>
      <Status status={spanStatus(span, scene.isLive)} />
      {outcome && <span class="gist outcome">{outcome}</span>}
    </>
  );
  return (
    <>
      <Disclosure class="call" summary={summary}>
        <SpanDetails span={span} finished={finished} />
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

function Draft({ scene, thread }: { scene: Scene; thread: string }): JSX.Element | null {
  const text = scene.window.drafts.get(thread);
  return text && scene.isLive ? <div class="prose draft">{plain(text)}</div> : null;
}
