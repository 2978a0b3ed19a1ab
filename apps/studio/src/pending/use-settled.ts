import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

/** About as long as it takes to notice a change and hold back a click. */
const SETTLE_MS = 500;

/** False for a moment after an element appears or is pushed to another place, when a click on it was meant for another. */
export function useSettled(element: RefObject<HTMLElement | null>): boolean {
  const [isSettled, setSettled] = useState(false);
  useLayoutEffect(() => {
    let top: number | undefined;
    let timer: number | undefined;
    const observer = new ResizeObserver(() => {
      if (element.current?.offsetTop === top) return;
      top = element.current?.offsetTop;
      setSettled(false);
      clearTimeout(timer);
      timer = window.setTimeout(() => setSettled(true), SETTLE_MS);
    });
    // Whatever moves it also changes the size of something that holds it.
    for (let holder = element.current?.parentElement; holder; holder = holder.parentElement) observer.observe(holder);
    return () => {
      observer.disconnect();
      clearTimeout(timer);
    };
  }, []);
  return isSettled;
}
