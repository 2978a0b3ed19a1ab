import { skipToken, type UseQueryResult, useQuery } from "@tanstack/preact-query";
import { useRef } from "preact/hooks";
import { get } from "./client.js";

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

/** A query for one path of the API. The last answer stays while the next loads or fails. */
export function useResource<T>(path: string | undefined, freshness: Freshness<T> = {}): UseQueryResult<T> {
  const { everyMs, version, isFinal } = freshness;
  const lastRead = useRef({ version, tookMs: 0 });
  async function read(path: string, signal: AbortSignal): Promise<T> {
    const began = Date.now();
    const data = await get<T>(path, signal);
    lastRead.current = { version, tookMs: Date.now() - began };
    return data;
  }
  return useQuery({
    queryKey: [path],
    queryFn: path === undefined ? skipToken : ({ signal }) => read(path, signal),
    meta: { isPolled: everyMs !== undefined },
    refetchOnWindowFocus: everyMs !== undefined,
    refetchInterval({ state }) {
      if (state.error) return POLL_MS;
      if (state.data !== undefined && isFinal?.(state.data)) return false;
      if (lastRead.current.version === version) return everyMs ?? false;
      // What is slow to read is read less often: the same process may be running the session.
      return Math.min(MIN_GAP_MS + 2 * lastRead.current.tookMs, 2 * POLL_MS);
    },
  });
}
