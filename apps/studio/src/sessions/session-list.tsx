import type { JSX } from "preact";
import { useAgents } from "../api/agents.js";
import { type SessionInfo, type SessionPage, statusOf } from "../api/types.js";
import { POLL_MS, useResource } from "../api/use-resource.js";
import { go, sessionLink } from "../shell/route.js";
import { Empty, Failure, Unloaded } from "../shell/states.js";
import { Status } from "../shell/status.js";
import { Time } from "../shell/time.js";
import { cost, due, tokens, words } from "../text/figures.js";
import { plain } from "../text/plain.js";
import { Pager, usePaging } from "./pager.js";

const STATUSES = ["", "running", "paused", "waiting", "interrupted", "failed", "completed", "cancelled"];

export function SessionList({ query }: { query: URLSearchParams }): JSX.Element {
  const agents = useAgents();
  function linkWith(name: string, value: string): string {
    const next = new URLSearchParams(query);
    if (value) next.set(name, value);
    else next.delete(name);
    return `#/?${next}`;
  }
  const filter = (name: string, label: string): JSX.Element => (
    <input
      key={query.get(name)}
      type="search"
      aria-label={label}
      placeholder={label}
      list={`${name}s`}
      defaultValue={query.get(name) ?? ""}
      onChange={({ currentTarget }) => go(linkWith(name, currentTarget.value.trim()))}
    />
  );
  return (
    <>
      <h1>Sessions</h1>
      <div class="filters">
        <nav aria-label="Status">
          {STATUSES.map((status) => (
            <a key={status} href={linkWith("status", status)} aria-current={(query.get("status") ?? "") === status}>
              {status || "all"}
            </a>
          ))}
        </nav>
        {filter("agent", "Agent")}
        <datalist id="agents">
          {agents?.map(({ name }) => (
            <option key={name} value={name} />
          ))}
        </datalist>
        {filter("tenant", "Tenant")}
        {filter("owner", "Owner")}
        <input
          aria-label="Open a session by id"
          placeholder="Open by id  /"
          aria-keyshortcuts="/"
          onKeyDown={({ key, currentTarget: { value } }) =>
            key === "Enter" && value.trim() && go(sessionLink(value.trim()))
          }
        />
      </div>
      <Results key={String(query)} filters={String(query)} />
    </>
  );
}

function Results({ filters }: { filters: string }): JSX.Element {
  const paging = usePaging();
  const path = `/sessions?limit=50${filters && `&${filters}`}${paging.parameter}`;
  const { data, error } = useResource<SessionPage>(path, { everyMs: POLL_MS });
  return (
    <>
      {data && <Failure error={error} />}
      <div class="card">
        {!data && <Unloaded error={error} />}
        {data?.sessions.length === 0 && <NoSessions isFiltered={filters !== "" || paging.trail.length > 0} />}
        {data && data.sessions.length > 0 && (
          <table class="sessions">
            <thead>
              <tr>
                <th class="state">Status</th>
                <th>Task</th>
                <th class="agent wide">Agent</th>
                <th class="figure wide">Tokens</th>
                <th class="figure">Cost</th>
                <th class="figure wide">Updated</th>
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
      <Pager paging={paging} next={data?.cursor} />
    </>
  );
}

function Row({ session }: { session: SessionInfo }): JSX.Element {
  const { id, title, agent, usage, updatedAt, pending, reason, status, tenant, damaged, wakeAt } = session;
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
          {why && <span class="tag">{why}</span>}
          {tenant && <span class="tag">tenant {plain(tenant)}</span>}
        </div>
      </td>
      <td class="dim wide">{plain(agent)}</td>
      <td class="figure dim wide">{!damaged && tokens(usage)}</td>
      <td class="figure">{!damaged && cost(usage)}</td>
      <td class="figure dim wide">{!damaged && <Time at={updatedAt} />}</td>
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
