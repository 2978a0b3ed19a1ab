import { useMutation } from "@tanstack/preact-query";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useIsMissing } from "../api/agents.js";
import { post, sessionPath } from "../api/client.js";
import { isOpen, type SessionInfo } from "../api/types.js";
import { Dialog } from "../shell/dialog.js";
import { Icon } from "../shell/icon.js";
import { go, sessionLink } from "../shell/route.js";
import { Failure } from "../shell/states.js";
import { StartDialog } from "./start-dialog.js";

export function SessionActions({ session }: { session: SessionInfo }): JSX.Element {
  const [dialog, open] = useState<"cancel" | "fork" | "follow-up">();
  const close = (): void => open(undefined);
  const isMissing = useIsMissing(session.agent);
  return (
    <div class="actions">
      {isResumable(session) && <Resume session={session} />}
      {!isOpen(session) && !isMissing && session.paradigm !== "workflow" && (
        <button type="button" onClick={() => open("follow-up")}>
          <Icon name="plus" /> Follow up
        </button>
      )}
      <button type="button" onClick={() => open("fork")}>
        <Icon name="fork" /> Fork
      </button>
      {isOpen(session) && (
        <button type="button" onClick={() => open("cancel")}>
          <Icon name="stop" /> Cancel
        </button>
      )}
      {dialog === "follow-up" && <StartDialog session={session} onClose={close} />}
      {dialog === "fork" && <ForkDialog id={session.id} onClose={close} />}
      {dialog === "cancel" && (
        <Dialog
          title="Cancel this run?"
          verb="Cancel the run"
          isDangerous
          onSubmit={() => post(sessionPath(session.id, "cancel"), {})}
          onClose={close}
        >
          <p>It stops in whichever process has it, and cannot be resumed. What its tools have done stays done.</p>
        </Dialog>
      )}
    </div>
  );
}

export function isResumable({ status, interrupted, pending }: SessionInfo): boolean {
  return interrupted || status === "waiting" || status === "failed" || (status === "paused" && pending === 0);
}

export function Resume({ session }: { session: SessionInfo }): JSX.Element {
  const { mutate, isPending, error } = useMutation({ mutationFn: () => post(sessionPath(session.id, "resume"), {}) });
  return (
    <>
      <button
        type="button"
        class="primary"
        disabled={useIsMissing(session.agent)}
        aria-busy={isPending}
        onClick={() => isPending || mutate()}
      >
        <Icon name="play" /> Resume
      </button>
      <Failure error={error} />
    </>
  );
}

/** `at` is the last record to copy. */
export function ForkDialog({ id, at, onClose }: { id: string; at?: number; onClose(): void }): JSX.Element {
  async function fork(): Promise<void> {
    go(sessionLink((await post<{ sessionId: string }>(sessionPath(id, "fork"), { at })).sessionId));
  }
  return (
    <Dialog title="Fork this session?" verb="Make the copy" onSubmit={fork} onClose={onClose}>
      <p>
        The copy goes up to {at === undefined ? "the last point where no call was open" : "just before this reply"}, and
        runs nothing until you say. It has idempotency keys of its own, so a call that it makes again takes effect
        again.
      </p>
    </Dialog>
  );
}
