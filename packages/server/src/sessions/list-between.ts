import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import type { ListOptions, Runner, SessionPage } from "@nonoka/runtime";

export interface Period {
  createdFrom?: number | undefined;
  createdBefore?: number | undefined;
}

const STRIDE = 1000;
/** How many sessions one request passes over at most. */
const MAX_PASSED = 10_000;

/**
 * A page of the sessions that were created in a period. A store lists from the newest, so the later ones are passed
 * over. If there are too many of those, the page is empty and its cursor goes on from there.
 */
export async function listBetween(runner: Runner, options: ListOptions & Period): Promise<SessionPage> {
  const { createdFrom = -Infinity, createdBefore = Infinity, ...query } = options;
  let { cursor } = query;
  for (let passed = 0; createdBefore < Infinity; await yieldToEventLoop()) {
    const stride = await runner.listSessions({ ...query, cursor, limit: STRIDE });
    const later = stride.sessions.filter(({ createdAt }) => createdAt >= createdBefore).length;
    if (later === 0) break;
    // Only a page's end has a cursor, so the stride that reaches the period is read again up to that point.
    const isAllLater = later === stride.sessions.length;
    ({ cursor } = isAllLater ? stride : await runner.listSessions({ ...query, cursor, limit: later }));
    passed += later;
    if (cursor === undefined || passed >= MAX_PASSED) return { sessions: [], cursor };
  }
  const page = await runner.listSessions({ ...query, cursor });
  const recent = page.sessions.filter(({ createdAt }) => createdAt >= createdFrom);
  return {
    sessions: recent.filter(({ createdAt }) => createdAt < createdBefore),
    cursor: recent.length === page.sessions.length ? page.cursor : undefined,
  };
}
