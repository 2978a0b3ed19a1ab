import type { CallResult } from "@nonoka/core";
import type { JSX } from "preact";
import { Icon } from "../shell/icon.js";
import { lookOf } from "../shell/status.js";
import { duration, words } from "../text/figures.js";
import { plain } from "../text/plain.js";
import { Disclosure } from "./disclosure.js";
import type { JournalWindow } from "./journal-window.js";
import { Panel } from "./panel.js";
import { SpanDetails } from "./span-details.js";
import { type SpanNode, spanStatus, spanTree } from "./span-tree.js";
import { TimeScale } from "./time-scale.js";

interface WaterfallProps {
  window: JournalWindow;
  isLive: boolean;
  /** The window is at the end of a run that is not over. */
  isOpen: boolean;
  follows: boolean;
}

export function Waterfall({ window, isLive, isOpen, follows }: WaterfallProps): JSX.Element {
  const { spans, records } = window;
  const start = spans.reduce((first, span) => Math.min(first, span.start), records[0]?.at ?? 0);
  const scale = new TimeScale(records, start, isOpen ? { now: Date.now(), isLive } : undefined);
  const foldedMs = scale.folds.reduce((ms, fold) => ms + fold.end - fold.start, 0);
  const legend = (
    <span class="legend">
      {["model", "tool", "wait", "takeover"].map((kind) => (
        <span key={kind}>
          <i class={`bar ${kind}`} /> {kind}
        </span>
      ))}
    </span>
  );
  return (
    <Panel title="Timeline" aside={legend} follows={follows}>
      <div class="waterfall">
        <div class="axis">
          <span>{duration(scale.workMs(scale.start, scale.end))} at work</span>
          {foldedMs > 0 && <span>{duration(foldedMs)} idle, folded</span>}
        </div>
        <div class="folds">
          {scale.folds.map((fold) => (
            <i key={fold.start} style={place(scale, fold.start, fold.end)} />
          ))}
        </div>
        {rowsOf(spanTree(spans), 0).map((row) => (
          <Row key={row.span.id} {...row} finished={window.results.get(row.span.id)} scale={scale} isLive={isLive} />
        ))}
      </div>
    </Panel>
  );
}

interface RowProps extends SpanNode {
  depth: number;
  finished: CallResult | undefined;
  scale: TimeScale;
  isLive: boolean;
}

function Row({ span, children, depth, finished, scale, isLive }: RowProps): JSX.Element {
  const { kind, name, end = scale.end, details } = span;
  // A call's bar begins once it has been approved. The wait has a row of its own.
  const start =
    children.find((child) => child.span.kind === "wait" && child.span.status === "approve")?.span.end ?? span.start;
  const status = spanStatus(span, isLive);
  const isIdle = kind === "wait" || kind === "takeover" || kind === "event";
  const isInstant = ["decision", "compaction", "continuation", "handoff", "rewind"].includes(kind);
  const isBad = kind === "model" ? details.error !== undefined : lookOf(status)[0] === "bad";
  const hasRun = kind !== "tool" || details.attempts !== undefined;
  const summary = (
    <>
      <span class={`name ${kind}`} style={{ paddingLeft: `${depth * 12}px` }} title={`${kind}, ${words(status)}`}>
        {isBad && <Icon name="cross" />}
        {plain(kind === "wait" ? words(name) : String(details.step ?? name))}
      </span>
      <span class="track">
        <i class={`bar ${kind} ${isBad ? "failed" : ""}`} style={place(scale, start, end)} hidden={!hasRun} />
      </span>
      <span class="figure dim">
        {!isInstant && hasRun && duration(isIdle ? end - start : scale.workMs(start, end))}
      </span>
    </>
  );
  return (
    <Disclosure class="row" summary={summary}>
      <SpanDetails span={span} finished={finished} />
    </Disclosure>
  );
}

function rowsOf(nodes: SpanNode[], depth: number): (SpanNode & { depth: number })[] {
  return nodes.flatMap((node) => [{ ...node, depth }, ...rowsOf(node.children, depth + 1)]);
}

function place(scale: TimeScale, from: number, to: number): { left: string; width: string } {
  const left = scale.percent(from);
  return { left: `${left}%`, width: `${scale.percent(to) - left}%` };
}
