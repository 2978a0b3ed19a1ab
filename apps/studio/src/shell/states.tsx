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

interface ErrorProps {
  error: Error | string | null | undefined;
}

/** Stands in for what has not been read, or could not be. */
export function Unloaded({ error }: ErrorProps): JSX.Element {
  if (!error) return <output class="empty loading">Loading…</output>;
  return (
    <Empty icon="cross" title="This could not be loaded">
      {plain(messageOf(error))}
    </Empty>
  );
}

export function Failure({ error }: ErrorProps): JSX.Element | null {
  if (!error) return null;
  return (
    <p class="failure" role="alert">
      {plain(messageOf(error))}
    </p>
  );
}

/** A record that cannot be drawn must not take the rest of the page, and its buttons, with it. */
export function Contained({ children }: { children: ComponentChildren }): ComponentChildren {
  const [error] = useErrorBoundary();
  return error ? <Unloaded error={messageOf(error)} /> : children;
}
