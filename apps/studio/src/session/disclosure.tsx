import type { ComponentChildren, JSX } from "preact";
import { useScene } from "./scene.js";

interface DisclosureProps {
  /** What it is remembered by, while it is out of view and after a reload. */
  id: string;
  class: string;
  summary: ComponentChildren;
  children: ComponentChildren;
}

/** Draws its content only while it is open, since a result may run to megabytes. */
export function Disclosure({ id, class: className, summary, children }: DisclosureProps): JSX.Element {
  const { reading } = useScene();
  const isOpen = reading.opened.value.includes(id);
  return (
    <details class={className} open={isOpen} onToggle={({ currentTarget }) => reading.setOpen(id, currentTarget.open)}>
      <summary data-item>{summary}</summary>
      {isOpen && <div class="disclosed">{children}</div>}
    </details>
  );
}
