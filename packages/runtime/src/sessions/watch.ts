import { type JournalRecord, NonokaError, type RunEvent } from "@nonoka/core";
import type { ReadLimit, SessionRow } from "@nonoka/core/store";
import { JournalReader } from "../journal/reader.js";
import type { Listener } from "../observe/scope.js";
import { type Ownership, requireRow } from "./access.js";
import { Backlog, type Gap } from "./backlog.js";
import type { Environment } from "./environment.js";
import { isSameSession, pinnedReads } from "./visit.js";

export interface WatchOptions extends Ownership {
  /** The `seq` of the last record already seen. From the first record by default. */
  after?: number | undefined;
  /**
   * When to end. `rest`, the default: once the session is no longer running. `now`: at the end of what is stored.
   * `aborted`: only when `signal` aborts.
   */
  until?: "now" | "rest" | "aborted" | undefined;
  /** Ends the watch. It never cancels the run. */
  signal?: AbortSignal | undefined;
}

const POLL_MS = 200;
/** What a watcher that has stalled holds. One that is further behind catches up from the store. */
const PAGE: ReadLimit = { count: 500, bytes: 64 * 1024 };

/**
 * Gives each record once and in order, from any process. Live events come too, if this Runner holds the run. It ends if
 * the session is deleted.
 */
export async function* watchSession(
  env: Environment,
  sessionId: string,
  options: WatchOptions,
): AsyncGenerator<RunEvent> {
  const { after = -1, until = "rest", signal } = options;
  if (!Number.isInteger(after) || after < -1)
    throw new NonokaError("invalid_argument", "after must be the seq of a record.");
  if (!["now", "rest", "aborted"].includes(until))
    throw new NonokaError("invalid_argument", `until must be "now", "rest" or "aborted".`);
  const session = await requireRow(env, sessionId, options);
  const backlog = new Backlog(PAGE.bytes);
  const unsubscribe = until === "now" ? undefined : subscribe(env, session, backlog);
  const isWanted = (): boolean => !signal?.aborted && !env.closed;
  const reader = new JournalReader(pinnedReads(env, session), session.id);
  let next = after + 1;
  try {
    while (isWanted()) {
      for await (const page of inTurn(env, reader.pages(next, PAGE))) {
        yield* page;
        next += page.length;
        if (!isWanted()) return;
      }
      if (until === "now" || !isWanted()) return;
      const row = await env.reads.describe(session.id);
      if (!row || !isSameSession(session, row)) return;
      if (until === "rest" && row.status !== "running" && row.length <= next) return;
      // While this Runner feeds the backlog, the store need not be asked.
      for (let isInStep = row.length <= next; isInStep && isWanted(); ) {
        const items = await backlog.take(POLL_MS);
        const fresh = continuing(items, next);
        yield* fresh;
        next += fresh.filter(isRecord).length;
        isInStep = fresh.length > 0 && fresh.at(-1) === items.at(-1) && !fresh.some(stopsRun);
      }
    }
  } catch (error) {
    if (!(error instanceof NonokaError && error.code === "session_not_found")) throw error;
  } finally {
    unsubscribe?.();
  }
}

/** A page may be one very large record, so many watchers must not all be reading at once. */
async function* inTurn<Page>({ shortVisits }: Environment, pages: AsyncIterator<Page>): AsyncGenerator<Page> {
  for (;;) {
    const { done, value } = await shortVisits.run(false, () => pages.next());
    if (done) return;
    yield value;
  }
}

function isRecord(event: RunEvent | Gap): event is JournalRecord {
  return "seq" in event;
}

function stopsRun({ type }: RunEvent): boolean {
  return type === "run_ended" || type === "run_paused" || type === "run_waiting";
}

/** The events that follow on from position `next`: none from before it, and none after a record that is missing. */
function continuing(items: readonly (RunEvent | Gap)[], next: number): RunEvent[] {
  const isPast = (item: RunEvent | Gap): boolean =>
    item.type === "gap" ? item.to <= next : isRecord(item) && item.seq < next;
  const fresh: RunEvent[] = [];
  let expected = next;
  for (const item of items.slice(1 + items.findLastIndex(isPast))) {
    // What comes before a gap that has been read in part is stale too.
    if (item.type === "gap") return item.from < next ? [] : fresh;
    if (isRecord(item) && item.seq !== expected++) break;
    fresh.push(item);
  }
  return fresh;
}

function subscribe({ watchers }: Environment, watched: SessionRow, backlog: Backlog): () => void {
  const { id } = watched;
  const listener: Listener = (event, size, session) => {
    if (isSameSession(watched, session)) backlog.put(event, size);
  };
  const listeners = watchers.get(id) ?? new Set();
  watchers.set(id, listeners.add(listener));
  return () => {
    listeners.delete(listener);
    if (listeners.size === 0) watchers.delete(id);
  };
}
