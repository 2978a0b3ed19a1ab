import type { JSX } from "preact";
import { post, sessionPath } from "../api/client.js";
import { Dialog } from "../shell/dialog.js";
import { readDraft, writeDraft } from "../shell/drafts.js";
import { go, sessionLink } from "../shell/route.js";

/** `at` is the last record to copy. */
export function ForkDialog({ id, at, onClose }: { id: string; at?: number; onClose(): void }): JSX.Element {
  async function fork(): Promise<void> {
    // It is kept until an answer comes, so that trying again finds the first copy and makes no second.
    const key = `fork ${at} ${id}`;
    const requestId = readDraft<string>(key) ?? crypto.randomUUID();
    writeDraft(key, requestId);
    const copy = await post<{ sessionId: string }>(sessionPath(id, "fork"), { at }, { "idempotency-key": requestId });
    writeDraft(key, undefined);
    go(sessionLink(copy.sessionId));
  }
  return (
    <Dialog title="Fork this session?" verb="Make the copy" onSubmit={fork} onClose={onClose}>
      <p>
        The copy goes up to {at === undefined ? "the last point where no call was open" : "just before this reply"}, and
        runs nothing until you say. Its calls take real effect. It does not silently repeat what the original has done,
        but the original knows nothing of the copy, and may repeat what the copy does.
      </p>
    </Dialog>
  );
}
