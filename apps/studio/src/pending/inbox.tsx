import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { sessionPath } from "../api/client.js";
import { isDeleted } from "../api/deleted.js";
import { isOpen, type RecordPage, type SessionInfo, type SessionPage, statusOf } from "../api/types.js";
import { POLL_MS, useResource } from "../api/use-resource.js";
import { isResumable, Resume } from "../runs/session-actions.js";
import { Notices } from "../session/notices.js";
import { cursorParameter, Pager } from "../sessions/pager.js";
import { Icon } from "../shell/icon.js";
import { sessionLink } from "../shell/route.js";
import { Empty, Failure, Unloaded } from "../shell/states.js";
import { Status } from "../shell/status.js";
import { Time } from "../shell/time.js";
import { plain } from "../text/plain.js";
import { PendingCalls } from "./pending-calls.js";
import { useEverSeen } from "./use-ever-seen.js";

type GroupStatus = "paused" | "interrupted";

/** A session that has left the list keeps its place and is polled by itself, so a tab that stays open has to stop somewhere. */
const MAX_ENTRIES = 60;

export function Inbox(): JSX.Element {
  return (
    <div class="inbox">
      <h1>Inbox</h1>
      <Group status="paused" />
      <Group status="interrupted" />
    </div>
  );
}

function Group({ status }: { status: GroupStatus }): JSX.Element {
  const [trail, setTrail] = useState<string[]>([]);
  const [visit, setVisit] = useState(0);
  function turn(to: string[]): void {
    setTrail(to);
    setVisit(visit + 1);
  }
  return <Page key={visit} status={status} trail={trail} onTurn={turn} />;
}

interface PageProps {
  status: GroupStatus;
  trail: string[];
  onTurn(trail: string[]): void;
}

function Page({ status, trail, onTurn }: PageProps): JSX.Element {
  const path = `/sessions?status=${status}&limit=20${cursorParameter(trail.at(-1))}`;
  const { data, error } = useResource<SessionPage>(path, { everyMs: POLL_MS });
  const entries = useEverSeen(data?.sessions);
  return (
    <>
      {status === "paused" && !data && <Unloaded error={error} />}
      {data && <Failure error={error} />}
      {status === "paused" && data && entries.length === 0 && (
        <div class="card">
          <Empty icon="inbox" title="No call waits for you">
            Approvals, calls in doubt and calls for a host appear here as they come.
          </Empty>
        </div>
      )}
      {entries.slice(0, MAX_ENTRIES).map(({ item, isCurrent }) => (
        <Entry key={item.id} group={status} listed={item} isListed={isCurrent} />
      ))}
      {entries.length > MAX_ENTRIES && (
        <output class="notice warn">
          <strong>More sessions have come than this page shows</strong>
          <button type="button" class="link" onClick={() => onTurn([])}>
            Show the newest
          </button>
        </output>
      )}
      <Pager trail={trail} onTurn={onTurn} next={data?.cursor} />
    </>
  );
}

interface EntryProps {
  group: GroupStatus;
  listed: SessionInfo;
  /** False once it has left the group's page: it has moved on, or newer sessions have pushed it off. */
  isListed: boolean;
}

function Entry({ group, listed, isListed }: EntryProps): JSX.Element {
  const path = isListed ? undefined : sessionPath(listed.id, "records?before=0");
  const isGone = isDeleted(listed.id);
  const row = useResource<RecordPage>(isGone ? undefined : path, { everyMs: POLL_MS, isFinal: hasEnded });
  const session = row.data?.session ?? listed;
  const belongs = !isGone && statusOf(session) === group;
  return (
    <article class="card entry">
      <header>
        <Status status={isGone ? "deleted" : statusOf(session)} />
        <a href={sessionLink(session.id)}>{plain(session.title || session.id)}</a>
        <span class="dim">
          {plain([session.agent, session.tenant, session.owner].filter(Boolean).join(" · "))} ·{" "}
          <Time at={session.updatedAt} />
        </span>
      </header>
      {session.forkedFrom !== undefined && (
        <p class="notice live">
          <Icon name="fork" /> A fork of <a href={sessionLink(session.forkedFrom)}>{plain(session.forkedFrom)}</a>. What
          you approve or resume here takes real effect, and the original may then do the same again.
        </p>
      )}
      {!isGone && <Notices session={session} />}
      {group === "paused" && <PendingCalls session={session} />}
      {belongs && isResumable(session) && (
        <div class="actions">
          <Resume session={session} />
        </div>
      )}
    </article>
  );
}

function hasEnded({ session }: RecordPage): boolean {
  return !isOpen(session);
}
