import type { RefObject } from "preact";
import { useEffect } from "preact/hooks";
import type { Reading } from "../session/reading.js";

const NAME = "sought";
const MAX_RANGES = 1000;

/** Colours the text that is searched for, and brings the marked row's match into view. It changes no element. */
export function useHighlights(section: RefObject<HTMLElement | null>, reading: Reading): void {
  const text = reading.sought.value.trim();
  const marked = reading.marked.value;
  useEffect(() => {
    const root = section.current;
    if (!root || !text || !CSS.highlights) return;
    const pattern = new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi");
    let isInView = false;
    function paint(): void {
      const box = root?.querySelector(".body");
      if (!box) return;
      const row = box.querySelector(".marked");
      const own = row ? rangesIn(row, pattern) : [];
      CSS.highlights.set(NAME, new Highlight(...own, ...rangesIn(box, pattern)));
      if (isInView || !own[0]) return;
      isInView = true;
      const below = own[0].getBoundingClientRect().bottom - box.getBoundingClientRect().bottom;
      if (below > 0) box.scrollTop += below + box.clientHeight / 2;
    }
    const observer = new MutationObserver(paint);
    observer.observe(root, { subtree: true, childList: true, characterData: true });
    paint();
    return () => {
      observer.disconnect();
      CSS.highlights.delete(NAME);
    };
  }, [text, marked]);
}

function rangesIn(root: Element, pattern: RegExp): Range[] {
  const ranges: Range[] = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    for (const { 0: found, index } of (node.nodeValue ?? "").matchAll(pattern)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + found.length);
      if (ranges.push(range) === MAX_RANGES) return ranges;
    }
  }
  return ranges;
}
