import { messageOf } from "@nonoka/core/internal";
import { useEffect, useState } from "preact/hooks";
import { useCell } from "../api/cell.js";
import { eventsOf, get, isVisible, sessionPath } from "../api/client.js";
import type { RecordPage } from "../api/types.js";
import { POLL_MS, sleep } from "../api/use-resource.js";
import { JournalWindow } from "./journal-window.js";

export const PAGE = 300;
/** A live window that has grown to this size is cut back to a page. */
const MAX_LIVE = 4 * PAGE;
const REDRAW_MS = 80;

export interface Journal {
  window: JournalWindow | undefined;
  error: string | undefined;
}

/** One page of a session's records, which ends before `before`. The page at the end follows the session. */
export function useJournal(id: string, before: number | "end"): Journal {
  const [journal, setJournal] = useState<Journal>({ window: undefined, error: undefined });
  const isShown = useCell(isVisible);

  useEffect(() => {
    if (!isShown) return;
    const ended = new AbortController();
    const { signal } = ended;
    function show(window: JournalWindow | undefined, error?: string): void {
      if (signal.aborted) return;
      setJournal((last) => ({ window: window ?? last.window, error }));
    }
    async function read(): Promise<void> {
      const { records } = await get<RecordPage>(sessionPath(id, `records?before=${before}&limit=${PAGE}`), signal);
      let window = new JournalWindow(records);
      show(window);
      if (before !== "end") return ended.abort();
      for await (const events of eventsOf(sessionPath(id, `events?after=${window.to - 1}&until=never`), signal)) {
        // A frame with no type is the server's word that the stream has failed. It is opened again.
        for (const event of events) if (event.type) window.add(event);
        if (window.records.length > MAX_LIVE) window = new JournalWindow(window.records.slice(-PAGE));
        show(window);
        await sleep(REDRAW_MS);
      }
    }
    async function keepReading(): Promise<void> {
      while (!signal.aborted) {
        await read().catch((error) => show(undefined, messageOf(error)));
        await sleep(POLL_MS);
      }
    }
    void keepReading();
    return () => ended.abort();
  }, [id, before, isShown]);

  return journal;
}
