import type { ComponentChildren, JSX } from "preact";
import { Icon, type IconName } from "../shell/icon.js";
import { Prose } from "../text/prose.js";

interface NoteProps {
  tone: string;
  icon: IconName;
  title: string;
  children?: ComponentChildren;
}

export function Note({ tone, icon, title, children }: NoteProps): JSX.Element {
  return (
    <div class={`note ${tone}`}>
      <Icon name={icon} />
      <div>
        <strong>{title}</strong>
        {typeof children === "string" ? <Prose text={children} /> : children}
      </div>
    </div>
  );
}
