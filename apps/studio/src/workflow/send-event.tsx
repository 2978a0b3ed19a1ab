import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { isDeleted } from "../api/deleted.js";
import { isOpen } from "../api/types.js";
import { useScene } from "../session/scene.js";
import { Icon } from "../shell/icon.js";
import { moment } from "../text/figures.js";
import { plain } from "../text/plain.js";
import { EventDialog } from "./event-dialog.js";
import { useEvents } from "./events.js";

/** On a step that waits for the event. */
export function SendEventButton({ name }: { name: string }): JSX.Element | null {
  const { session, onSendEvent } = useScene();
  if (isDeleted(session.id)) return null;
  return (
    <button type="button" class="send-event" onClick={() => onSendEvent({ name })}>
      <Icon name="steer" /> Send {plain(name)}
    </button>
  );
}

/** An event is kept until a step waits for it, so an unfinished workflow can be sent any. */
export function SendAnyEventButton(): JSX.Element | null {
  const { session, onSendEvent } = useScene();
  if (!useEvents()?.length || !isOpen(session) || isDeleted(session.id)) return null;
  return (
    <button type="button" onClick={() => onSendEvent({})}>
      <Icon name="steer" /> Send an event
    </button>
  );
}

interface EventSenderProps {
  /** Undefined while the form is closed. With no name, the operator picks the event. */
  asked: { name?: string } | undefined;
  onClose(): void;
}

/** The form, and word of the last event that it sent. Until a process takes an event in, no step shows that it came. */
export function EventSender({ asked, onClose }: EventSenderProps): JSX.Element {
  const [sent, setSent] = useState<{ name: string; at: number }>();
  const { session } = useScene();
  return (
    <>
      {sent && isOpen(session) && (
        <output class="notice good">
          <strong>
            You sent {plain(sent.name)} at {moment(sent.at)}
          </strong>
          The session has it. Only a step that waits for exactly this name takes it, now or later.{" "}
          <button type="button" class="link" onClick={() => setSent(undefined)}>
            Dismiss
          </button>
        </output>
      )}
      {asked && (
        <EventDialog name={asked.name} onSent={(name) => setSent({ name, at: Date.now() })} onClose={onClose} />
      )}
    </>
  );
}
