import { messageOf } from "@nonoka/core/internal";
import { useEffect, useRef, useState } from "preact/hooks";
import { useCell } from "./cell.js";
import { changes, get, isVisible } from "./client.js";

export interface Resource<T> {
  data?: T | undefined;
  error?: string | undefined;
}

interface Freshness<T> {
  /** It is read this often, and after each thing that this page does. */
  everyMs?: number;
  /** It is read again whenever this changes. */
  version?: unknown;
  /** True of an answer that is not to be read again. */
  isFinal?(data: T): boolean;
}

export const POLL_MS = 2000;
const MIN_GAP_MS = 200;

/** Keeps one path read, with one request at a time. The last answer stays while the next loads or fails. */
export function useResource<T>(path: string | undefined, freshness: Freshness<T> = {}): Resource<T> {
  const { everyMs, version, isFinal } = freshness;
  const [state, setState] = useState<Resource<T> & { path?: string }>({});
  const isStale = useRef(false);
  const changed = useCell(changes);
  useEffect(() => {
    isStale.current = true;
  }, [version, everyMs && changed]);

  useEffect(() => {
    if (path === undefined) return;
    const left = new AbortController();
    let dueAt = 0;
    async function keepReading(path: string): Promise<void> {
      while (!left.signal.aborted) {
        const began = Date.now();
        if (isVisible.value && (isStale.current || began >= dueAt)) await read(path);
        // What is slow to read is read less often: the same process may be running the session.
        await sleep(Math.min(MIN_GAP_MS + 2 * (Date.now() - began), 2 * POLL_MS));
      }
    }
    async function read(path: string): Promise<void> {
      isStale.current = false;
      try {
        const data = await get<T>(path, left.signal);
        setState({ path, data });
        if (isFinal?.(data)) left.abort();
        dueAt = Date.now() + (everyMs ?? Infinity);
      } catch (error) {
        if (left.signal.aborted) return;
        setState((last) => ({ ...(last.path === path && last), path, error: messageOf(error) }));
        dueAt = Date.now() + POLL_MS;
      }
    }
    void keepReading(path);
    return () => {
      left.abort();
      // On a return to this path, the old answer would offer calls that have since been decided.
      setState({});
    };
  }, [path, everyMs]);

  return state.path === path ? state : {};
}

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
