import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { post, sessionPath } from "../api/client.js";
import { isOpen, type SessionInfo } from "../api/types.js";
import { Dialog } from "../shell/dialog.js";
import { Icon } from "../shell/icon.js";

type CancelStatus = "cancelling" | "cancelled" | "completed" | "failed";

/** The button, and what came of pressing it. */
export function Cancel({ session }: { session: SessionInfo }): JSX.Element {
  const [isAsking, setAsking] = useState(false);
  const [reply, setReply] = useState<{ status: CancelStatus; isSeen?: true }>();
  // Once the session has been seen to end, a run that is open is a later one.
  if (reply && !reply.isSeen && !isOpen(session)) setReply({ status: session.status as CancelStatus, isSeen: true });
  if (reply?.isSeen && isOpen(session)) setReply(undefined);
  return (
    <>
      {isOpen(session) && (
        <button type="button" onClick={() => setAsking(true)}>
          <Icon name="stop" /> Cancel
        </button>
      )}
      {reply && <output class={`cancellation ${reply.status}`}>{describe(reply.status)}</output>}
      {isAsking && (
        <Dialog
          title="Cancel this run?"
          verb="Cancel the run"
          isDangerous
          onSubmit={() => post<{ status: CancelStatus }>(sessionPath(session.id, "cancel"), {}).then(setReply)}
          onClose={() => setAsking(false)}
        >
          <p>It stops in whichever process has it, and cannot be resumed. What its tools have done stays done.</p>
        </Dialog>
      )}
    </>
  );
}

function describe(status: CancelStatus): string {
  if (status === "cancelling") return "Cancelling. The process that has the run has been told to stop.";
  return status === "cancelled" ? "The run is cancelled." : `Too late to cancel: the run had already ${status}.`;
}
