import type { JSX } from "preact";
import { useAgents } from "../api/agents.js";
import { go, replaceRoute, sessionLink } from "../shell/route.js";

const STATUSES = ["", "running", "paused", "waiting", "interrupted", "failed", "completed", "cancelled"];

/** The address is the only place where a filter is kept, so the boxes and the list cannot disagree. */
export function Filters({ query }: { query: URLSearchParams }): JSX.Element {
  const agents = useAgents();
  function linkWith(name: string, value: string): string {
    const next = new URLSearchParams(query);
    next.delete("page");
    if (value) next.set(name, value);
    else next.delete(name);
    return `#/?${next}`;
  }
  const box = (name: string) => ({
    value: query.get(name) ?? "",
    onInput: ({ currentTarget }: { currentTarget: HTMLInputElement }) =>
      replaceRoute(linkWith(name, currentTarget.value)),
  });
  return (
    <div class="filters">
      <nav class="tabs" aria-label="Status">
        {STATUSES.map((status) => (
          <a key={status} href={linkWith("status", status)} aria-current={(query.get("status") ?? "") === status}>
            {status || "all"}
          </a>
        ))}
      </nav>
      <div class="boxes">
        <label>
          Agent <input type="search" placeholder="Any" list="agents" {...box("agent")} />
        </label>
        <label>
          Tenant <input type="search" placeholder="Any" {...box("tenant")} />
        </label>
        <label>
          Owner <input type="search" placeholder="Any" {...box("owner")} />
        </label>
        <label>
          Started from <input type="date" max="9999-12-31" {...box("from")} />
        </label>
        <label>
          Started up to <input type="date" max="9999-12-31" {...box("to")} />
        </label>
        <label>
          Open a session by id
          <input
            placeholder="Id, then Enter"
            aria-keyshortcuts="/"
            onKeyDown={({ key, currentTarget: { value } }) =>
              key === "Enter" && value.trim() && go(sessionLink(value.trim()))
            }
          />
        </label>
      </div>
      <datalist id="agents">
        {agents?.map(({ name }) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </div>
  );
}

/** The filters as the API takes them. Both days are included, whole and in the reader's time zone. */
export function apiFilters(query: URLSearchParams): URLSearchParams {
  const filters = new URLSearchParams();
  for (const name of ["status", "agent", "tenant", "owner"]) {
    const value = query.get(name)?.trim();
    if (value) filters.set(name, value);
  }
  const [from, to] = [midnightOf(query.get("from"), 0), midnightOf(query.get("to"), 1)];
  if (from !== undefined) filters.set("createdFrom", String(from));
  if (to !== undefined) filters.set("createdBefore", String(to));
  return filters;
}

function midnightOf(day: string | null, daysLater: number): number | undefined {
  const date = new Date(`${day}T00:00`);
  const at = date.setDate(date.getDate() + daysLater);
  // A year that is half typed is before 1970.
  return at >= 0 ? at : undefined;
}
