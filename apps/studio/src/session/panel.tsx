import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Contained } from "../shell/states.js";

interface PanelProps {
  title: string;
  aside?: ComponentChildren;
  /** Opens at its end and stays there as it grows, until the reader scrolls away or opens something. */
  follows: boolean;
  children: ComponentChildren;
}

export function Panel({ title, aside, follows, children }: PanelProps): JSX.Element {
  const body = useRef<HTMLDivElement>(null);
  const isAtEnd = useRef(follows);
  useLayoutEffect(() => {
    if (isAtEnd.current) body.current?.scrollTo(0, body.current.scrollHeight);
  });
  function notePlace(): void {
    const { scrollHeight = 0, scrollTop = 0, clientHeight = 0 } = body.current ?? {};
    isAtEnd.current = follows && scrollHeight - scrollTop - clientHeight < 8;
  }
  function noteToggle({ target }: Event): void {
    // What has been opened is not drawn yet, so it cannot be measured.
    if (target instanceof HTMLDetailsElement && target.open) isAtEnd.current = false;
    else notePlace();
  }
  return (
    <section class="card panel" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {aside}
      </header>
      <div class="body" ref={body} onScroll={notePlace} onToggleCapture={noteToggle}>
        <Contained>{children}</Contained>
      </div>
    </section>
  );
}
