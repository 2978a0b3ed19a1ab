import { useMutation } from "@tanstack/preact-query";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useIsMissing } from "../api/agents.js";
import { post, sessionPath } from "../api/client.js";
import { isDeleted } from "../api/deleted.js";
import { isOpen, type SessionInfo } from "../api/types.js";
import { now } from "../shell/clock.js";
import { Icon } from "../shell/icon.js";
import { Failure } from "../shell/states.js";
import { Cancel } from "./cancel.js";
import { ForkDialog } from "./fork-dialog.js";
import { StartDialog } from "./start-dialog.js";

export function SessionActions({ session }: { session: SessionInfo }): JSX.Element {
  const [dialog, open] = useState<"fork" | "follow-up">();
  const close = (): void => open(undefined);
  const isMissing = useIsMissing(session.agent);
  if (isDeleted(session.id)) return <output class="warning">This session has been deleted.</output>;
  return (
    <div class="actions session-actions">
      {isResumable(session) && <Resume session={session} />}
      {!isOpen(session) && !isMissing && session.paradigm !== "workflow" && (
        <button type="button" onClick={() => open("follow-up")}>
          <Icon name="plus" /> Follow up
        </button>
      )}
      <button type="button" onClick={() => open("fork")}>
        <Icon name="fork" /> Fork
      </button>
      <Cancel session={session} />
      {dialog === "follow-up" && <StartDialog session={session} onClose={close} />}
      {dialog === "fork" && <ForkDialog id={session.id} onClose={close} />}
    </div>
  );
}

export function isResumable({ status, interrupted, pending, wakeAt }: SessionInfo): boolean {
  // With no worker, nothing else would close a call that has expired.
  if (status === "paused") return pending === 0 || (wakeAt !== undefined && wakeAt <= now.value);
  return interrupted || status === "waiting" || status === "failed";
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
