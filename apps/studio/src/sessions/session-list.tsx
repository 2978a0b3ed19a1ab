import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type SessionInfo, type SessionPage, statusOf } from "../api/types.js";
import { POLL_MS, useResource } from "../api/use-resource.js";
import { go, sessionLink } from "../shell/route.js";
import { Empty, Failure, Unloaded } from "../shell/states.js";
import { Status } from "../shell/status.js";
import { Time } from "../shell/time.js";
import { cost, due, tokens, words } from "../text/figures.js";
import { plain } from "../text/plain.js";
import { apiFilters, Filters } from "./filters.js";
import { cursorParameter, Pager } from "./pager.js";

/** The server passes over every later session to find those of a past day, so it is asked less often. */
const DATED_POLL_MS = 60_000;

export function SessionList({ query }: { query: URLSearchParams }): JSX.Element {
  const filters = String(apiFilters(query));
  const trail = query.getAll("page");
  function turn(trail: string[]): void {
    const next = new URLSearchParams(query);
    next.delete("page");
    for (const cursor of trail) next.append("page", cursor);
    go(`#/?${next}`);
  }
  return (
    <>
      <h1>Sessions</h1>
      <Filters query={query} />
      <Results key={`${filters} ${trail.at(-1)}`} filters={filters} trail={trail} onTurn={turn} />
    </>
  );
}

interface ResultsProps {
  filters: string;
  trail: string[];
  onTurn(trail: string[]): void;
}

function Results({ filters, trail, onTurn }: ResultsProps): JSX.Element {
  const [cursor, setCursor] = useState(trail.at(-1));
  const path = `/sessions?limit=50${filters && `&${filters}`}${cursorParameter(cursor)}`;
  const everyMs = filters.includes("createdBefore=") ? DATED_POLL_MS : POLL_MS;
  const { data: page, error } = useResource<SessionPage>(path, { everyMs });
  // An empty page with a cursor: the server has not reached those days yet.
  const onward = page?.sessions.length === 0 ? page.cursor : undefined;
  useEffect(() => {
    if (onward !== undefined) setCursor(onward);
  }, [onward]);
  const data = onward === undefined ? page : undefined;
  return (
    <>
      {data && <Failure error={error} />}
      <div class="card">
        {!data && <Unloaded error={error} />}
        {data?.sessions.length === 0 && <NoSessions isFiltered={filters !== "" || trail.length > 0} />}
        {data && data.sessions.length > 0 && (
          <table class="rows sessions">
            <thead>
              <tr>
                <th class="state">Status</th>
                <th>Task</th>
                <th class="agent wide">Agent</th>
                <th class="owner wide">Owner</th>
                <th class="figure widest">Tokens</th>
                <th class="figure wide">Cost</th>
                <th class="figure started wide" aria-sort="descending">
                  Started
                </th>
              </tr>
            </thead>
            <tbody>
              {data.sessions.map((session) => (
                <Row key={session.id} session={session} />
              ))}
            </tbody>
          </table>
        )}
      </div>
      <Pager trail={trail} onTurn={onTurn} next={data?.cursor} />
    </>
  );
}

function Row({ session }: { session: SessionInfo }): JSX.Element {
  const { id, title, agent, owner, forkedFrom, usage, createdAt, pending, reason, status, tenant, damaged, wakeAt } =
    session;
  const waits = status === "paused" && pending > 0 && `${pending} pending`;
  const sleeps = status === "waiting" && (wakeAt === undefined ? "for an event" : due(wakeAt));
  const why = waits || sleeps || (reason && reason !== status && words(reason));
  return (
    <tr>
      <td>
        <Status status={damaged ? "damaged" : statusOf(session)} />
      </td>
      <td>
        <div class="task">
          <a href={sessionLink(id)} data-item>
            {plain(title || id)}
          </a>
          {forkedFrom !== undefined && <span class="tag fork">fork</span>}
          {why && <span class="tag">{why}</span>}
          {tenant && <span class="tag">tenant {plain(tenant)}</span>}
        </div>
      </td>
      <td class="agent dim wide">{plain(agent)}</td>
      <td class="owner dim">{owner && plain(owner)}</td>
      <td class="figure dim widest">{!damaged && tokens(usage)}</td>
      <td class="figure cost">{!damaged && cost(usage)}</td>
      <td class="figure dim started">{createdAt > 0 && <Time at={createdAt} isExact />}</td>
    </tr>
  );
}

function NoSessions({ isFiltered }: { isFiltered: boolean }): JSX.Element {
  return isFiltered ? (
    <Empty icon="list" title="No sessions match">
      An agent, a tenant or an owner must match in full. <a href="#/">Clear the filters</a>
    </Empty>
  ) : (
    <Empty icon="list" title="No sessions yet">
      Press <kbd>n</kbd> to start a run, or use <code>nonoka run</code>. It will appear here.
    </Empty>
  );
}
