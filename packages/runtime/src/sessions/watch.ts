import { type JournalRecord, NonokaError, type RunEvent } from "@nonoka/core";
import { Mailbox } from "../control/mailbox.js";
import { JournalReader } from "../journal/reader.js";
import { type OwnerOption, requireRow } from "./access.js";
import type { Environment } from "./environment.js";

export interface WatchOptions extends OwnerOption {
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
/** A watcher this far behind stops being sent live events, and catches up from the store. */
const MAX_BACKLOG = 10_000;

/** Gives each record once and in order, from any process. Live events come too, if this Runner holds the run. */
export async function* watchSession(
  env: Environment,
  sessionId: string,
  options: WatchOptions,
): AsyncGenerator<RunEvent> {
  const { owner, after = -1, until = "rest", signal } = options;
  if (!Number.isInteger(after) || after < -1)
    throw new NonokaError("invalid_argument", "after must be the seq of a record.");
  await requireRow(env, sessionId, owner);
  const mailbox = new Mailbox<RunEvent>();
  const unsubscribe = until === "now" ? undefined : subscribe(env, sessionId, mailbox);
  const isWanted = (): boolean => !signal?.aborted && !env.closed;
  const reader = new JournalReader(env.store, sessionId);
  let next = after + 1;
  try {
    while (isWanted()) {
      for await (const page of reader.pages(next)) {
        yield* page;
        next += page.length;
        if (!isWanted()) return;
      }
      if (until === "now" || !isWanted()) return;
      const row = await env.store.describe(sessionId);
      if (!row || (until === "rest" && row.status !== "running" && row.length <= next)) return;

      // While this Runner feeds the mailbox, the store need not be asked.
      for (let isInStep = row.length <= next; isInStep && isWanted(); ) {
        const events = await mailbox.takeAll(POLL_MS);
        const fresh = continuing(events, next);
        yield* fresh;
        next += fresh.filter(isRecord).length;
        isInStep =
          fresh.length > 0 &&
          fresh.at(-1) === events.at(-1) &&
          !fresh.some(({ type }) => type === "run_ended" || type === "run_paused");
      }
    }
  } finally {
    unsubscribe?.();
  }
}

function isRecord(event: RunEvent): event is JournalRecord {
  return "seq" in event;
}

/** The events that follow on from position `next`: none from before it, and none after a gap. */
function continuing(events: readonly RunEvent[], next: number): RunEvent[] {
  const fresh = events.slice(1 + events.findLastIndex((event) => isRecord(event) && event.seq < next));
  let expected = next;
  const gap = fresh.findIndex((event) => isRecord(event) && event.seq !== expected++);
  return gap < 0 ? fresh : fresh.slice(0, gap);
}

function subscribe({ watchers }: Environment, sessionId: string, mailbox: Mailbox<RunEvent>): () => void {
  const listener = (event: RunEvent): void => {
    if (mailbox.size < MAX_BACKLOG) mailbox.put(event);
  };
  const listeners = watchers.get(sessionId) ?? new Set();
  watchers.set(sessionId, listeners.add(listener));
  return () => {
    listeners.delete(listener);
    if (listeners.size === 0) watchers.delete(sessionId);
  };
}
