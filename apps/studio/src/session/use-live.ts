import type { RunEvent } from "@nonoka/core";
import { type Signal, useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { eventsOf, isVisible, sessionPath } from "../api/client.js";
import type { SessionInfo } from "../api/types.js";
import { POLL_MS } from "../api/use-resource.js";

const REDRAW_MS = 80;

/** What is being said in a session, and is in no record. */
export interface Live {
  /** By thread. Once a reply has a record, its draft has that `seq`, and stays until its row is drawn. */
  drafts: Map<string, { text: string; seq?: number }>;
  /** Each open call's last word of progress. */
  progress: Map<string, string>;
}

/** Follows a session from where it stands. `onGrow` is given its length whenever it has new records. */
export function useLive(session: SessionInfo | undefined, onGrow: (length: number) => void): Signal<Live> {
  const live = useSignal<Live>({ drafts: new Map(), progress: new Map() });
  const start = useRef(0);
  start.current = session?.length ?? 0;
  const id = isVisible.value ? session?.id : undefined;

  useEffect(() => {
    if (id === undefined) return;
    const ended = new AbortController();
    const { signal } = ended;
    async function follow(id: string): Promise<void> {
      const now: Live = { drafts: new Map(), progress: new Map() };
      live.value = now;
      const path = sessionPath(id, `events?after=${start.current - 1}&until=never`);
      for await (const events of eventsOf(path, signal)) {
        for (const event of events) add(now, event);
        live.value = { ...now };
        const last = events.findLast((event) => "seq" in event);
        if (last) onGrow(last.seq + 1);
        await sleep(REDRAW_MS);
      }
    }
    async function keepFollowing(id: string): Promise<void> {
      while (!signal.aborted) {
        // The session is polled as well, and that request reports what is wrong.
        await follow(id).catch(() => {});
        await sleep(POLL_MS);
      }
    }
    void keepFollowing(id);
    return () => ended.abort();
  }, [id, session?.createdAt]);

  return live;
}

function add({ drafts, progress }: Live, event: RunEvent): void {
  const thread = event.path?.at(-1) ?? "";
  const draft = drafts.get(thread);
  if (event.type === "text_delta") {
    const earlier = draft?.seq === undefined ? (draft?.text ?? "") : "";
    drafts.set(thread, { text: earlier + event.text });
  }
  if (event.type === "model_replied" && draft) draft.seq ??= event.seq;
  if (event.type === "reset" || event.type === "model_failed" || event.type === "run_resumed") drafts.delete(thread);
  if (event.type === "tool_progress") progress.set(event.callId, event.message);
  if (event.type === "tool_finished") for (const each of [drafts, progress]) each.delete(event.callId);
}

function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
