import type { JSX } from "preact";
import { RowScroller } from "../scroll/row-scroller.js";
import { useRows } from "../scroll/use-rows.js";
import { Disclosure } from "../session/disclosure.js";
import type { Row, RowPage } from "../session/outline.js";
import { Panel } from "../session/panel.js";
import { RowDetails, statusOfRow } from "../session/row-details.js";
import { useScene } from "../session/scene.js";
import { Icon } from "../shell/icon.js";
import { Unloaded } from "../shell/states.js";
import { lookOf } from "../shell/status.js";
import { count, duration, words } from "../text/figures.js";
import { plain } from "../text/plain.js";
import { TimeScale } from "./time-scale.js";

const ROW_HEIGHT = 25;
const INSTANTS = ["decision", "compaction", "continuation", "handoff", "rewind", "ending"];

export function Waterfall(): JSX.Element {
  const anchor = useScene().reading.timeline;
  const { page, error } = useRows(anchor);
  const scale = page && new TimeScale(page.axis);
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
    <Panel title="Timeline" aside={legend}>
      {page && scale ? (
        <RowScroller
          class="waterfall"
          anchor={anchor}
          page={page}
          rowHeight={ROW_HEIGHT}
          before={<Axis page={page} scale={scale} />}
          drawRow={(row) => <Bar row={row} scale={scale} now={page.axis.end} />}
        />
      ) : (
        <Unloaded error={error} />
      )}
    </Panel>
  );
}

/** It covers the rows that are loaded: on a whole long session's, every bar would be a sliver. */
function Axis({ page: { axis, rows, from, total }, scale }: { page: RowPage; scale: TimeScale }): JSX.Element {
  const foldedMs = axis.folds.reduce((ms, { start, end }) => ms + end - start, 0);
  const range = ` in rows ${count(from + 1)} to ${count(from + rows.length)} of ${count(total)}`;
  return (
    <>
      <div class="axis">
        <span>
          {duration(axis.workMs)} at work{rows.length < total && range}
        </span>
        {foldedMs > 0 && <span>{duration(foldedMs)} idle, folded</span>}
      </div>
      <div class="folds">
        {axis.folds.map(({ start, end }) => (
          <i key={start} style={scale.place(start, end)} />
        ))}
      </div>
    </>
  );
}

function Bar({ row, scale, now }: { row: Row; scale: TimeScale; now: number }): JSX.Element {
  const { id, start, end, depth, details, wait } = row;
  const { reading } = useScene();
  const kind = wait?.kind === "timer" || wait?.kind === "event" ? "wait" : row.kind;
  const status = statusOfRow(row);
  const isIdle = kind === "wait" || kind === "takeover" || kind === "event";
  const isBad = kind === "model" ? details.error !== undefined : lookOf(status)[0] === "bad";
  const hasRun = kind !== "tool" || details.attempts !== undefined;
  const summary = (
    <>
      <span class={`name ${kind}`} style={{ paddingLeft: `${depth * 12}px` }} title={`${row.kind}, ${words(status)}`}>
        {isBad && <Icon name="cross" />}
        {plain(nameOf(row))}
      </span>
      <span class="track">
        <i class={`bar ${kind} ${isBad ? "failed" : ""}`} style={scale.place(start, end)} hidden={!hasRun} />
      </span>
      <span class="figure dim">
        {!INSTANTS.includes(kind) && hasRun && duration(isIdle ? (end ?? now) - start : row.workMs)}
      </span>
    </>
  );
  return (
    <Disclosure id={`timeline ${id}`} class={reading.marked.value === id ? "row lit" : "row"} summary={summary}>
      <RowDetails row={row} />
      <button type="button" class="link" onClick={() => reading.follow(id)}>
        Show it in its context
      </button>
    </Disclosure>
  );
}

function nameOf({ kind, name, status = "", details }: Row): string {
  if (kind === "ending") return status;
  if (kind === "handoff") return `to ${name}`;
  return kind === "wait" ? words(name) : String(details.step ?? name);
}
