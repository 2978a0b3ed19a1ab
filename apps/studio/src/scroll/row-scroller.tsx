import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Row, RowPage } from "../session/outline.js";
import { Contained } from "../shell/states.js";
import { type Anchor, START } from "./anchor.js";

/** Browsers do not lay out a box that is much higher. */
const MAX_HEIGHT = 8_000_000;

interface RowScrollerProps {
  class: string;
  anchor: Anchor;
  page: RowPage;
  /** About how high a row is. */
  rowHeight: number;
  drawRow(row: Row, index: number): ComponentChildren;
  before?: ComponentChildren;
  after?: ComponentChildren;
}

/** Scrolls through all of a session's rows, and draws only one page of them. */
export function RowScroller(props: RowScrollerProps): JSX.Element {
  const { anchor, page, drawRow } = props;
  const { rows, from, total } = page;
  const rowHeight = Math.min(props.rowHeight, MAX_HEIGHT / total);
  const box = useRef<HTMLDivElement>(null);
  const list = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    if (!box.current || !list.current) return;
    anchor.settle({ box: box.current, list: list.current, ids: rows.map(({ id }) => id), from, total, rowHeight });
  });
  // The reader may have scrolled since the last event, and only the rows that are still drawn can say where to.
  anchor.read();
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => anchor.settle());
    for (const each of [box.current, box.current?.firstElementChild]) if (each) observer.observe(each);
    return () => {
      observer.disconnect();
      anchor.detach();
    };
  }, [anchor]);
  function holdIfOpening({ target }: Event): void {
    if (target instanceof Element && target.closest("details:not([open]) > summary, .more")) anchor.hold();
  }
  /** The browser's own glide would be cut short by the first rows that load on the way. */
  function jumpOnKey(event: KeyboardEvent): void {
    if (event.key !== "Home" && event.key !== "End") return;
    event.preventDefault();
    anchor.goTo(event.key === "End" ? "end" : START);
  }

  const spacer = (count: number): JSX.Element => <div class="spacer" style={{ height: `${count * rowHeight}px` }} />;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: its keys only scroll it.
    <div
      class="body"
      ref={box}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll it only once it has the focus.
      tabIndex={0}
      onScroll={() => anchor.read()}
      onKeyDown={jumpOnKey}
      onClickCapture={holdIfOpening}
    >
      <div class={props.class}>
        {props.before}
        {spacer(from)}
        <div ref={list}>
          {rows.map((row, index) => (
            <div key={row.id} data-row={row.id}>
              <Contained>{drawRow(row, index)}</Contained>
            </div>
          ))}
        </div>
        {spacer(total - from - rows.length)}
        {props.after}
      </div>
    </div>
  );
}
