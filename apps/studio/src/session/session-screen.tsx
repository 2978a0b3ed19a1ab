import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { sessionPath } from "../api/client.js";
import { isOpen, type RecordPage, type SessionInfo, type Standing, statusOf } from "../api/types.js";
import { POLL_MS, useResource } from "../api/use-resource.js";
import { PendingCard } from "../pending/pending-card.js";
import { PlanPanel } from "../plan/plan-panel.js";
import { ForkDialog, SessionActions } from "../runs/session-actions.js";
import { sessionLink } from "../shell/route.js";
import { Failure, Unloaded } from "../shell/states.js";
import { Status } from "../shell/status.js";
import { Time } from "../shell/time.js";
import { cost, count, tokens } from "../text/figures.js";
import { plain } from "../text/plain.js";
import { Conversation } from "./conversation.js";
import type { JournalWindow } from "./journal-window.js";
import { Notices } from "./notices.js";
import { Panel } from "./panel.js";
import type { Position } from "./read-page.js";
import { SessionId } from "./stored-image.js";
import { useJournal } from "./use-journal.js";
import { Waterfall } from "./waterfall.js";

export function SessionScreen({ id }: { id: string }): JSX.Element {
  const [position, turnTo] = useState<Position>("end");
  const [forkAt, setForkAt] = useState<number>();
  const { window, error } = useJournal(id, position);
  // The index row. It is polled as well, since a process that dies writes no record.
  const row = useResource<RecordPage>(sessionPath(id, "records?before=0"), { everyMs: POLL_MS, version: window?.to });
  const session = row.data?.session;
  const hasStopped = session && session.status !== "running" && session.status !== "completed";
  const standing = useResource<Standing>(hasStopped ? sessionPath(id, "standing") : undefined, {
    version: session?.length,
  });
  if (!session) return <Unloaded error={row.error} />;

  const isAtEnd = position === "end";
  const isLive = statusOf(session) === "running";
  return (
    <SessionId.Provider value={id}>
      <div class="session">
        <Summary session={session} window={window} />
        <Failure error={row.error ?? standing.error ?? (window && error)} />
        <Notices
          session={session}
          ending={standing.data?.termination}
          isFinal={standing.data?.final}
          events={standing.data?.events ?? window?.awaitedEvents}
        />
        {standing.data?.pending.map((call) => (
          <PendingCard key={call.id} session={session} call={call} />
        ))}
        {session.paradigm === "plan" && <PlanPanel session={session} />}
        {window && (window.from > 0 || !isAtEnd) && (
          <Turner window={window} length={session.length} isAtEnd={isAtEnd} onTurn={turnTo} />
        )}
        {window ? (
          <div class="panels" key={isAtEnd ? "end" : window.from}>
            <Panel title="Conversation" follows={isAtEnd}>
              <Conversation window={window} isLive={isLive} onFork={setForkAt} />
            </Panel>
            <Waterfall window={window} isLive={isLive} isOpen={isAtEnd && isOpen(session)} follows={isAtEnd} />
          </div>
        ) : (
          <Unloaded error={error} />
        )}
        {forkAt !== undefined && <ForkDialog id={id} at={forkAt} onClose={() => setForkAt(undefined)} />}
      </div>
    </SessionId.Provider>
  );
}

function Summary({ session, window }: { session: SessionInfo; window: JournalWindow | undefined }): JSX.Element {
  const { id, title, agent, owner, tenant, usage, createdAt, updatedAt } = session;
  const first = window?.recordAt(0);
  const source = first?.type === "session_created" ? first.forkedFrom?.sessionId : undefined;
  const facts = {
    Status: <Status status={statusOf(session)} />,
    Agent: plain(agent),
    Tenant: tenant && plain(tenant),
    Owner: owner && plain(owner),
    ...(!session.damaged && {
      Cost: cost(usage),
      Tokens: tokens(usage),
      "Model calls": count(usage.modelCalls),
      Started: <Time at={createdAt} />,
      Updated: <Time at={updatedAt} />,
    }),
  };
  return (
    <>
      <div class="heading">
        <div>
          <h1>{plain(title || id)}</h1>
          <code class="dim">{plain(id)}</code> {source && <a href={sessionLink(source)}>A fork: see the original</a>}
        </div>
        <SessionActions session={session} />
      </div>
      <dl class="card facts">
        {Object.entries(facts).map(
          ([name, value]) =>
            value && (
              <div key={name}>
                <dt class="label">{name}</dt>
                <dd>{value}</dd>
              </div>
            ),
        )}
      </dl>
    </>
  );
}

interface TurnerProps {
  window: JournalWindow;
  length: number;
  isAtEnd: boolean;
  onTurn(position: Position): void;
}

function Turner({ window: { from, to }, length, isAtEnd, onTurn }: TurnerProps): JSX.Element {
  const turn = (label: string, position: Position, isDisabled: boolean): JSX.Element => (
    <button type="button" disabled={isDisabled} onClick={() => onTurn(position)}>
      {label}
    </button>
  );
  return (
    <div class="actions end">
      <span class="dim">
        Records {count(from + 1)} to {count(to)} of {count(Math.max(length, to))}
      </span>
      {turn("First", { after: -1 }, from === 0)}
      {turn("Earlier", { before: from }, from === 0)}
      {turn("Later", { after: to - 1 }, isAtEnd || to >= length)}
      {turn("Latest", "end", isAtEnd)}
    </div>
  );
}
