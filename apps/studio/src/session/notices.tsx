import type { Termination } from "@nonoka/core";
import type { JSX } from "preact";
import { useIsMissing } from "../api/agents.js";
import type { SessionInfo } from "../api/types.js";
import { due, moment, words } from "../text/figures.js";
import { Prose, plain } from "../text/plain.js";

interface NoticesProps {
  session: SessionInfo;
  ending?: Termination | undefined;
  isFinal?: boolean | undefined;
  /** The names of those that it waits for. */
  events?: readonly string[];
}

/** Why a session has stopped, and what stands in the way of going on. */
export function Notices({ session, ending, isFinal, events = [] }: NoticesProps): JSX.Element {
  const { status, wakeAt } = session;
  return (
    <>
      {status === "waiting" && (
        <div class="notice quiet">
          <strong>
            Waiting for{" "}
            {events.length > 0
              ? `the event ${plain(events.join(", or "))}`
              : wakeAt === undefined
                ? "an event"
                : "its time"}
          </strong>
          {wakeAt !== undefined && `It is ${due(wakeAt)}, at ${moment(wakeAt)}. `}
          There is nothing to decide. A worker goes on with it once it is due, and so does Resume.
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
          <strong>This studio has no agent “{plain(session.agent)}”</strong>
          You can read, cancel and fork the session. To go on with it, open the studio with a config that has the agent.
        </div>
      )}
    </>
  );
}
