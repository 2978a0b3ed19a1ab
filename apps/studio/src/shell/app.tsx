import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { connection } from "../api/client.js";
import type { SessionPage } from "../api/types.js";
import { POLL_MS, useResource } from "../api/use-resource.js";
import { CostScreen } from "../costs/costs.js";
import { Inbox } from "../pending/inbox.js";
import { StartDialog } from "../runs/start-dialog.js";
import { Schedules } from "../schedules/schedules.js";
import { SessionScreen } from "../session/session-screen.js";
import { SessionList } from "../sessions/session-list.js";
import { Icon } from "./icon.js";
import { route } from "./route.js";
import { Empty } from "./states.js";
import { switchTheme } from "./theme.js";

const TABS = [
  { path: "", label: "Sessions", key: "s" },
  { path: "inbox", label: "Inbox", key: "i" },
  { path: "schedules", label: "Schedules", key: "h" },
  { path: "cost", label: "Cost", key: "c" },
];

export function App(): JSX.Element {
  const state = connection.value;
  if (state !== "unauthorized") return <Studio isOffline={state === "offline"} />;
  return (
    <main>
      <Empty icon="question" title="This page needs the studio's token">
        Each launch has a new one. Open the whole address that <code>nonoka studio</code> printed.
      </Empty>
    </main>
  );
}

function Studio({ isOffline }: { isOffline: boolean }): JSX.Element {
  const { page, query } = route.value;
  return (
    <>
      <TopBar page={page} />
      {isOffline && (
        <p class="offline" role="alert">
          The studio's server is gone, so this may be out of date. No run is lost. Start <code>nonoka studio</code>{" "}
          again, and open the address that it prints.
        </p>
      )}
      <main>
        <Screen page={page} query={query} />
      </main>
      <footer>
        <kbd>j</kbd> <kbd>k</kbd> move <kbd>s</kbd> sessions <kbd>i</kbd> inbox <kbd>h</kbd> schedules <kbd>c</kbd> cost{" "}
        <kbd>n</kbd> new run <kbd>t</kbd> theme
      </footer>
    </>
  );
}

function Screen({ page, query }: { page: string; query: URLSearchParams }): JSX.Element {
  const id = query.get("id");
  if (page === "session" && id) return <SessionScreen key={id} id={id} />;
  if (page === "inbox") return <Inbox />;
  if (page === "schedules") return <Schedules query={query} />;
  return page === "cost" ? <CostScreen query={query} /> : <SessionList query={query} />;
}

function TopBar({ page }: { page: string }): JSX.Element {
  const [isStarting, setStarting] = useState(false);
  const waiting = useInboxCount();
  const current = TABS.some(({ path }) => path === page) ? page : "";
  useEffect(() => {
    document.title = `${waiting ? `(${waiting}) ` : ""}Nonoka studio`;
  }, [waiting]);
  return (
    <header class="top">
      <a class="brand" href="#/" aria-label="Nonoka studio">
        <img src="/icon.svg" alt="" />
        <span class="wide">Nonoka</span>
      </a>
      <nav>
        {TABS.map(({ path, label, key }) => (
          <a key={key} href={`#/${path}`} aria-keyshortcuts={key} aria-current={path === current && "page"}>
            {label} {path === "inbox" && waiting && <span class="badge">{waiting}</span>}
          </a>
        ))}
      </nav>
      <button type="button" class="ghost" aria-label="Switch theme" aria-keyshortcuts="t" onClick={switchTheme}>
        <Icon name="theme" />
      </button>
      <button type="button" aria-label="New run" aria-keyshortcuts="n" onClick={() => setStarting(true)}>
        <Icon name="plus" />
        <span class="wide">New run</span>
      </button>
      {isStarting && <StartDialog onClose={() => setStarting(false)} />}
    </header>
  );
}

/** How many sessions need someone. It stops counting at one page of each kind. */
function useInboxCount(): string {
  const paused = useResource<SessionPage>("/sessions?status=paused&limit=20", { everyMs: POLL_MS }).data;
  const interrupted = useResource<SessionPage>("/sessions?status=interrupted&limit=20", { everyMs: 5 * POLL_MS }).data;
  const total = (paused?.sessions.length ?? 0) + (interrupted?.sessions.length ?? 0);
  return total === 0 ? "" : `${total}${paused?.cursor || interrupted?.cursor ? "+" : ""}`;
}
