import { NonokaError } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useIsMissing } from "../api/agents.js";
import { post, sessionPath } from "../api/client.js";
import { parseJson } from "../pending/parse-json.js";
import { useScene } from "../session/scene.js";
import { Dialog } from "../shell/dialog.js";
import { readDraft, writeDraft } from "../shell/drafts.js";
import { inert, plain } from "../text/plain.js";
import { type EventInfo, kindOf, useEvents } from "./events.js";
import { shapeOf } from "./shape.js";

interface Draft {
  /** The event that was picked, and what it is about, as in `paid.for(subject)`. */
  kind?: string;
  subject?: string;
  text?: string;
  /** Sending again after a lost answer is ignored, since the id is kept until something is changed. */
  id?: string | undefined;
}

interface EventDialogProps {
  /** Without it, the operator picks one of the config's events. */
  name: string | undefined;
  onSent(name: string): void;
  onClose(): void;
}

export function EventDialog({ name: given, onSent, onClose }: EventDialogProps): JSX.Element {
  const { session } = useScene();
  const events = useEvents();
  const key = `event ${JSON.stringify([session.id, given])}`;
  const draft = readDraft<Draft>(key) ?? {};
  const { kind = events?.[0]?.name ?? "", subject = "", text = "{}" } = draft;
  const name = given ?? (subject.trim() ? `${kind}:${subject.trim()}` : kind);
  const edit = (change: Draft): void => writeDraft(key, { ...draft, ...change, id: undefined });
  const isMissing = useIsMissing(session.agent);
  const [wantsResume, setWantsResume] = useState(true);
  const resumes = wantsResume && !isMissing;

  async function send(): Promise<void> {
    const { id = crypto.randomUUID() } = draft;
    writeDraft(key, { ...draft, id });
    await post(sessionPath(session.id, "events"), { name, data: parseJson(text), id });
    onSent(name);
    if (resumes) await resumeAfterEvent(session.id);
    writeDraft(key, undefined);
  }
  const title = given === undefined ? "Send an event" : `Send the event ${plain(given)}`;
  return (
    <Dialog title={title} verb="Send the event" onSubmit={send} onClose={onClose}>
      {given === undefined && (
        <>
          <label>
            Event
            <select value={kind} onChange={({ currentTarget }) => edit({ kind: currentTarget.value })}>
              {events?.map(({ name }) => (
                <option key={name} value={name}>
                  {inert(name)}
                </option>
              ))}
            </select>
          </label>
          <label>
            Its subject, if the workflow waits with for()
            <input value={subject} onInput={({ currentTarget }) => edit({ subject: currentTarget.value })} />
          </label>
        </>
      )}
      <label>
        Its data, as JSON
        <textarea
          class="code"
          rows={6}
          spellcheck={false}
          value={text}
          onInput={({ currentTarget }) => edit({ text: currentTarget.value })}
        />
      </label>
      {events && <Shape event={kindOf(events, name)} />}
      <label class="check">
        <input
          type="checkbox"
          checked={resumes}
          disabled={isMissing}
          onChange={({ currentTarget }) => setWantsResume(currentTarget.checked)}
        />
        Resume the run here, without waiting for a worker
      </label>
    </Dialog>
  );
}

function Shape({ event }: { event: EventInfo | undefined }): JSX.Element | null {
  if (!event)
    return <p class="warning">This studio's config does not have this event, so it cannot be sent from here.</p>;
  if (!event.dataSchema) return null;
  return (
    <div class="value shape">
      <span class="label">The data must have this shape</span>
      <pre class="code">{inert(shapeOf(event.dataSchema))}</pre>
    </div>
  );
}

async function resumeAfterEvent(id: string): Promise<void> {
  await post(sessionPath(id, "resume"), {}).catch((error) => {
    // The process that has the run takes the event itself.
    if (error instanceof NonokaError && error.code === "session_busy") return;
    throw new Error(`The event was sent, but the run could not be resumed here. ${messageOf(error)}`);
  });
}
