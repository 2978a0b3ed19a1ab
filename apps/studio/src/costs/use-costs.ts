import { useInfiniteQuery } from "@tanstack/preact-query";
import { useEffect, useMemo, useState } from "preact/hooks";
import { get } from "../api/client.js";
import { cursorParameter } from "../sessions/pager.js";
import type { CostRow } from "./series.js";

interface CostPage {
  rows: CostRow[];
  sessions: number;
  unreadable: number;
  cursor?: string;
}

export interface Costs extends Omit<CostPage, "cursor"> {
  /** `paused`: it has read as much as it will unasked, and there is more. */
  progress: "loading" | "reading" | "paused" | "done";
  error: Error | null;
  readMore(): void;
}

/** The store may be serving runs, so no more than this many pages are read without a click. */
const PAGES_AT_A_TIME = 20;

export const TIME_ZONE = new Intl.DateTimeFormat().resolvedOptions().timeZone;

export function useCosts(from: number): Costs {
  const path = `/costs?${new URLSearchParams({ from: String(from), timezone: TIME_ZONE })}`;
  const { data, error, hasNextPage, isFetching, fetchNextPage } = useInfiniteQuery({
    queryKey: [path],
    queryFn: ({ pageParam, signal }) => get<CostPage>(path + cursorParameter(pageParam), signal),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ cursor }) => cursor,
  });
  const [allowed, allow] = useState(PAGES_AT_A_TIME);
  const pages = data?.pages ?? [];
  const goesOn = hasNextPage && !error && pages.length < allowed;
  useEffect(() => {
    if (goesOn && !isFetching) void fetchNextPage();
  }, [goesOn, isFetching, pages.length]);

  return {
    rows: useMemo(() => pages.flatMap(({ rows }) => rows), [data]),
    sessions: pages.reduce((sum, { sessions }) => sum + sessions, 0),
    unreadable: pages.reduce((sum, { unreadable }) => sum + unreadable, 0),
    progress: !data ? "loading" : goesOn ? "reading" : hasNextPage ? "paused" : "done",
    error,
    readMore() {
      allow(pages.length + PAGES_AT_A_TIME);
      void fetchNextPage();
    },
  };
}
