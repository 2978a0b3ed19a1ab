import type { Termination } from "@nonoka/core";
import type { ComponentChildren, JSX } from "preact";
import { useIsMissing } from "../api/agents.js";
import type { SessionInfo } from "../api/types.js";
import { due, words } from "../text/figures.js";
import { plain } from "../text/plain.js";
import { Prose } from "../text/prose.js";

interface NoticesProps {
  session: SessionInfo;
  ending?: Termination | undefined;
  isFinal?: boolean | undefined;
  /** What its steps wait for. */
  waits?: ComponentChildren;
}

/** Why a session has stopped, and what stands in the way of going on. */
export function Notices({ session, ending, isFinal, waits }: NoticesProps): JSX.Element {
  const { status, wakeAt } = session;
  return (
    <>
      {status === "waiting" && (
        <div class="notice quiet">
          <strong>Waiting{wakeAt !== undefined && `, and ${due(wakeAt)}`}</strong>
          There is nothing to decide. A worker goes on with it once it is due, and so does Resume.
          {waits}
        </div>
      )}
      {ending && (
        <div class={`notice ${session.status === "failed" ? "bad" : "quiet"}`}>
          <strong>Stopped: {words(ending.reason)}</strong>
          <Prose text={ending.message} />
          {isFinal && "This failure is final, so Resume will not try it again."}
        </div>
      )}
      {session.damaged && (
        <div class="notice bad">
          <strong>Its row in the store's index is damaged</strong>
          Its title and its cost are unknown, and its status may be wrong. Its journal may still be whole.
        </div>
      )}
      {session.interrupted && (
        <div class="notice crash">
          <strong>No process holds this run</strong>
          It goes on from its last record once it is resumed, here or by a server or a worker.
        </div>
      )}
      {useIsMissing(session.agent) && (
        <div class="notice quiet">
          <strong>
            This studio has no {session.paradigm === "workflow" ? "workflow" : "agent"} “{plain(session.agent)}”
          </strong>
          You can read, cancel and fork the session. To go on with it, open the studio with a config that has it.
        </div>
      )}
    </>
  );
}
