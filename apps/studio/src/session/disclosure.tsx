import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";

interface DisclosureProps {
  class: string;
  summary: ComponentChildren;
  children: ComponentChildren;
}

/** Draws its content only while it is open, since a result may run to megabytes. */
export function Disclosure({ class: className, summary, children }: DisclosureProps): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class={className} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary data-item>{summary}</summary>
      {isOpen && <div class="disclosed">{children}</div>}
    </details>
  );
}
