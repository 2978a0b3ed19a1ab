import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { sessionPath } from "../api/client.js";
import { isOpen, type RecordPage, type SessionInfo, type SessionPage, type Standing, statusOf } from "../api/types.js";
import { POLL_MS, useResource } from "../api/use-resource.js";
import { isResumable, Resume } from "../runs/session-actions.js";
import { Notices } from "../session/notices.js";
import { Pager, usePaging } from "../sessions/pager.js";
import { sessionLink } from "../shell/route.js";
import { Empty, Failure, Unloaded } from "../shell/states.js";
import { Status } from "../shell/status.js";
import { Time } from "../shell/time.js";
import { plain } from "../text/plain.js";
import { PendingCard } from "./pending-card.js";

type GroupStatus = "paused" | "interrupted";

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
  const paging = usePaging();
  const path = `/sessions?status=${status}&limit=20${paging.parameter}`;
  const { data, error } = useResource<SessionPage>(path, { everyMs: POLL_MS });
  const entries = useEverSeen(data?.sessions, path);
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
      {entries.map(({ item, isCurrent }) => (
        <Entry key={item.id} group={status} listed={item} isListed={isCurrent} />
      ))}
      <Pager paging={paging} next={data?.cursor} />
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
  const session = useResource<RecordPage>(path, { everyMs: POLL_MS, isFinal: hasEnded }).data?.session ?? listed;
  const belongs = statusOf(session) === group;
  const isPaused = belongs && group === "paused";
  const standing = useResource<Standing>(isPaused ? sessionPath(listed.id, "standing") : undefined, {
    version: session.length,
  });
  const calls = useEverSeen(standing.data?.pending, listed.id);
  return (
    <article class="card entry">
      <header>
        <Status status={statusOf(session)} />
        <a href={sessionLink(session.id)}>{plain(session.title || session.id)}</a>
        <span class="dim">
          {plain([session.agent, session.tenant, session.owner].filter(Boolean).join(" · "))} ·{" "}
          <Time at={session.updatedAt} />
        </span>
      </header>
      <Notices session={session} />
      {isPaused && !standing.data && calls.length === 0 && <Unloaded error={standing.error} />}
      {calls.map(({ item, isCurrent }) => (
        <PendingCard key={item.id} session={session} call={item} isWaiting={isCurrent} />
      ))}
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

/** Keeps what has gone in its place and puts what is new last, so that no other call slides under the pointer. */
function useEverSeen<T extends { id: string }>(now: T[] = [], scope: string): { item: T; isCurrent: boolean }[] {
  const seen = useRef({ scope, items: new Map<string, T>() });
  if (seen.current.scope !== scope) seen.current = { scope, items: new Map() };
  for (const item of now) seen.current.items.set(item.id, item);
  const current = new Set(now);
  return [...seen.current.items.values()].map((item) => ({ item, isCurrent: current.has(item) }));
}
