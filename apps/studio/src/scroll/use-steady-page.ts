import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Reading } from "../session/reading.js";

const INPUTS = ["wheel", "pointerdown", "keydown"];

/**
 * Does for the page what an anchor does for a panel. For a reader who has left the end, it puts the page back where it
 * was after Back or a reload, and keeps the panels still when a card or a notice comes above them.
 */
export function useSteadyPage(panels: RefObject<HTMLElement | null>, reading: Reading | undefined): void {
  useLayoutEffect(() => {
    const element = panels.current;
    if (!element?.parentElement || !reading) return;
    const isReading = (): boolean => reading.conversation.place !== "end";
    const topNow = (): number => element.getBoundingClientRect().top;
    // What is above the panels loads piece by piece, so this holds until the reader does something.
    let isRestoring = isReading();
    let top = reading.panelsTop ?? topNow();

    const observer = new ResizeObserver(() => {
      const isHeld = isRestoring || (isReading() && element.matches(":hover, :focus-within"));
      if (isHeld) scrollBy(0, topNow() - top);
      note();
    });
    function note(): void {
      if (isRestoring) return;
      top = topNow();
      reading?.notePanelsTop(top);
    }
    function takeOver(): void {
      isRestoring = false;
      note();
    }
    const left = new AbortController();
    observer.observe(element.parentElement);
    addEventListener("scroll", note, { signal: left.signal });
    for (const type of INPUTS) addEventListener(type, takeOver, { signal: left.signal, passive: true, once: true });
    return () => {
      observer.disconnect();
      left.abort();
    };
  }, [reading]);
}
