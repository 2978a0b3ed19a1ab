import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import type { drawMarkdown } from "./draw-markdown.js";
import { inert } from "./plain.js";

/** A longer text is shown as it is written. */
const MAX_CHARACTERS = 200_000;

const draw = signal<typeof drawMarkdown | undefined>(undefined);

/** The parser is as large as the rest of the page, so only a screen that shows replies loads it. */
export function useMarkdownParser(): void {
  useEffect(() => {
    import("./draw-markdown.js").then(
      ({ drawMarkdown }) => {
        draw.value = drawMarkdown;
      },
      // The page says that its server is gone, and replies stay plain text.
      () => {},
    );
  }, []);
}

export function Markdown({ text }: { text: string }): JSX.Element {
  const drawn = useMemo(() => (text.length > MAX_CHARACTERS ? undefined : draw.value?.(text)), [text, draw.value]);
  return drawn ? <div class="markdown">{drawn}</div> : <div>{inert(text)}</div>;
}
