import type { ComponentChildren, JSX, Ref } from "preact";

interface PanelProps {
  title: string;
  aside?: ComponentChildren;
  sectionRef?: Ref<HTMLElement>;
  children: ComponentChildren;
}

export function Panel({ title, aside, sectionRef, children }: PanelProps): JSX.Element {
  return (
    <section class="card panel" aria-label={title} ref={sectionRef}>
      <header>
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}
