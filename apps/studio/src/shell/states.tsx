import { messageOf } from "@nonoka/core/internal";
import type { ComponentChildren, JSX } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { plain } from "../text/plain.js";
import { Icon, type IconName } from "./icon.js";

interface EmptyProps {
  icon: IconName;
  title: string;
  children: ComponentChildren;
}

export function Empty({ icon, title, children }: EmptyProps): JSX.Element {
  return (
    <div class="empty">
      <Icon name={icon} />
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  );
}

/** Stands in for what has not been read, or could not be. */
export function Unloaded({ error }: { error: string | undefined }): JSX.Element {
  if (error === undefined) return <output class="empty loading">Loading…</output>;
  return (
    <Empty icon="cross" title="This could not be loaded">
      {plain(error)}
    </Empty>
  );
}

export function Failure({ error }: { error: string | undefined }): JSX.Element | null {
  if (error === undefined) return null;
  return (
    <p class="failure" role="alert">
      {plain(error)}
    </p>
  );
}

/** A record that cannot be drawn must not take the rest of the page, and its buttons, with it. */
export function Contained({ children }: { children: ComponentChildren }): ComponentChildren {
  const [error] = useErrorBoundary();
  return error ? <Unloaded error={messageOf(error)} /> : children;
}
