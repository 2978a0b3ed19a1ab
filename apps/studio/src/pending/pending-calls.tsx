import type { Decided, PendingCall, RunStatus } from "@nonoka/core";
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { sessionPath } from "../api/client.js";
import { isDeleted } from "../api/deleted.js";
import type { SessionInfo } from "../api/types.js";
import { useResource } from "../api/use-resource.js";
import { Failure } from "../shell/states.js";
import { callDraftsOf } from "./call-draft.js";
import { PendingCard } from "./pending-card.js";
import { useEverSeen } from "./use-ever-seen.js";

interface Calls {
  status: RunStatus;
  pending: PendingCall[];
  decisions: Decided[];
}

/** A session's pending calls. One that has been shown keeps its place, and then says what became of it. */
export function PendingCalls({ session }: { session: SessionInfo }): JSX.Element {
  // A deleted session's id can be used again, and the new session may be just as long as the old.
  return <Cards key={session.createdAt} session={session} />;
}

function Cards({ session }: { session: SessionInfo }): JSX.Element {
  const [drafts] = useState(() => callDraftsOf(session.id));
  const [since] = useState(() => Math.min(session.length, ...drafts.map((draft) => draft.since)));
  const [dismissed, dismiss] = useState<string[]>([]);
  const hasUndecided = useRef(drafts.length > 0);
  const { status, length } = session;
  const isWanted = hasUndecided.current || status === "paused" || status === "running";
  // Each read loads the session, so a run at work is followed only while it has a call to answer.
  const { data, error } = useResource<Calls>(isWanted ? sessionPath(session.id, `calls?since=${since}`) : undefined, {
    version: status === "running" && !hasUndecided.current ? status : length,
  });
  const last = useRef(data);
  last.current = data ?? last.current;
  const calls = last.current;

  const decisions = new Map(calls?.decisions.map((decided) => [decided.pendingId, decided]));
  const listed = new Set(calls?.pending.map(({ id }) => id));
  // A host's calls are listed only while the run is paused, but one that has been listed can be answered meanwhile.
  const isWaiting = ({ id, kind }: PendingCall): boolean =>
    listed.has(id) || (kind === "external" && calls?.status === "running" && !decisions.has(id));
  const shown = useEverSeen(calls && [...calls.pending, ...drafts.map(({ call }) => call)]).map(({ item }) => item);
  if (calls) hasUndecided.current = shown.some(isWaiting);

  return (
    <>
      <Failure error={!isDeleted(session.id) ? error : undefined} />
      {shown
        .filter(({ id }) => !dismissed.includes(id))
        .map((call) => (
          <PendingCard
            key={call.id}
            session={session}
            call={call}
            since={since}
            isWaiting={isWaiting(call)}
            decided={decisions.get(call.id)}
            onDismiss={() => dismiss([...dismissed, call.id])}
          />
        ))}
    </>
  );
}
