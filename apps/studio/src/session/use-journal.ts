import { messageOf } from "@nonoka/core/internal";
import { useEffect, useState } from "preact/hooks";
import { eventsOf, isVisible, sessionPath } from "../api/client.js";
import { POLL_MS } from "../api/use-resource.js";
import { JournalWindow } from "./journal-window.js";
import { type Position, readPage } from "./read-page.js";

const REDRAW_MS = 80;

export interface Journal {
  window: JournalWindow | undefined;
  error: string | undefined;
}

/** One page of a session's records. The page at the end follows the session. */
export function useJournal(id: string, position: Position): Journal {
  const [journal, setJournal] = useState<Journal>({ window: undefined, error: undefined });
  const isShown = isVisible.value;

  useEffect(() => {
    if (!isShown) return;
    const ended = new AbortController();
    const { signal } = ended;
    function show(window: JournalWindow | undefined, error?: string): void {
      if (signal.aborted) return;
      setJournal((last) => ({ window: window ?? last.window, error }));
    }
    async function read(): Promise<void> {
      let window = new JournalWindow(await readPage(id, position, signal));
      show(window);
      if (position !== "end") return ended.abort();
      for await (const events of eventsOf(sessionPath(id, `events?after=${window.to - 1}&until=never`), signal)) {
        // A frame with no type is the server's word that the stream has failed. It is opened again.
        for (const event of events) if (event.type) window.add(event);
        window = window.bounded();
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
  }, [id, position, isShown]);

  return journal;
}

function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
