import { NonokaError } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useIsMissing } from "../api/agents.js";
import { post, sessionPath } from "../api/client.js";
import type { SessionInfo } from "../api/types.js";
import { parseJson } from "../pending/parse-json.js";
import { useScene } from "../session/scene.js";
import { Dialog } from "../shell/dialog.js";
import { readDraft, writeDraft } from "../shell/drafts.js";
import { Icon } from "../shell/icon.js";
import { plain } from "../text/plain.js";

export function SendEventButton({ name }: { name: string }): JSX.Element {
  const { onSendEvent } = useScene();
  return (
    <button type="button" class="send-event" onClick={() => onSendEvent(name)}>
      <Icon name="steer" /> Send {plain(name)}
    </button>
  );
}

interface SendEventDialogProps {
  session: SessionInfo;
  name: string;
  onClose(): void;
}

export function SendEventDialog({ session, name, onClose }: SendEventDialogProps): JSX.Element {
  const key = `event ${JSON.stringify([session.id, name])}`;
  // Sending again after a lost answer is ignored, since the id is kept until the data is changed.
  const { text = "{}", id = crypto.randomUUID() } = readDraft<{ text?: string; id?: string }>(key) ?? {};
  const isMissing = useIsMissing(session.agent);
  const [resumes, setResumes] = useState(!isMissing);
  async function send(): Promise<void> {
    writeDraft(key, { text, id });
    await post(sessionPath(session.id, "events"), { name, data: parseJson(text), id });
    if (resumes) await resumeAfterEvent(session.id);
    writeDraft(key, undefined);
  }
  return (
    <Dialog title={`Send the event ${plain(name)}`} verb="Send the event" onSubmit={send} onClose={onClose}>
      <label>
        Its data, as JSON
        <textarea
          class="code"
          rows={6}
          spellcheck={false}
          value={text}
          onInput={({ currentTarget }) => writeDraft(key, { text: currentTarget.value })}
        />
      </label>
      <label class="check">
        <input
          type="checkbox"
          checked={resumes}
          disabled={isMissing}
          onChange={({ currentTarget }) => setResumes(currentTarget.checked)}
        />
        Resume the run here, without waiting for a worker
      </label>
    </Dialog>
  );
}

async function resumeAfterEvent(id: string): Promise<void> {
  await post(sessionPath(id, "resume"), {}).catch((error) => {
    // The process that has the run takes the event itself.
    if (error instanceof NonokaError && error.code === "session_busy") return;
    throw new Error(`The event was sent, but the run could not be resumed here. ${messageOf(error)}`);
  });
}
