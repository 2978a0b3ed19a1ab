import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { NonokaError, type RunStatus } from "@nonoka/core";
import type { SessionRow } from "@nonoka/core/store";
import { isHeld } from "../journal/lease.js";
import { isVisible, type Ownership } from "./access.js";
import { assertOpen, type Environment } from "./environment.js";

export interface SessionInfo extends Omit<SessionRow, "lease"> {
  /** Its status is `running`, but no live process holds it. `resume` goes on with it. */
  interrupted: boolean;
}

export interface ListOptions extends Ownership {
  status?: RunStatus | "interrupted" | undefined;
  agent?: string | undefined;
  /** 50 by default, and at most 1,000. */
  limit?: number | undefined;
  cursor?: string | undefined;
}

export interface SessionPage {
  /** Newest first. */
  sessions: SessionInfo[];
  /** Present if there may be more. */
  cursor?: string | undefined;
}

const MAX_PAGE = 1000;
const STATUSES: readonly ListOptions["status"][] = [
  "running",
  "interrupted",
  "paused",
  "waiting",
  "completed",
  "failed",
  "cancelled",
];

export async function listSessions(env: Environment, options: ListOptions): Promise<SessionPage> {
  assertOpen(env);
  const { status, agent, owner, tenant, limit = 50 } = options;
  if (!Number.isInteger(limit) || limit < 1 || limit > MAX_PAGE)
    throw new NonokaError("invalid_argument", `limit must be from 1 to ${MAX_PAGE}.`);
  if (status !== undefined && !STATUSES.includes(status))
    throw new NonokaError("invalid_argument", `status must be one of: ${STATUSES.join(", ")}.`);

  const onlyInterrupted = status === "interrupted";
  const sessions: SessionInfo[] = [];
  let { cursor } = options;
  do {
    const page = await env.store.list({
      status: onlyInterrupted ? "running" : status,
      agent,
      owner,
      // A store has no index of the sessions that have none.
      tenant: tenant ?? undefined,
      limit: limit - sessions.length,
      cursor,
    });
    const found = page.rows.filter((row) => isVisible(row, options)).map((row) => infoOf(env, row));
    sessions.push(...found.filter((info) => info.interrupted || !onlyInterrupted));
    cursor = page.cursor;
    if (cursor !== undefined && sessions.length < limit) await yieldToEventLoop();
  } while (cursor !== undefined && sessions.length < limit);
  return { sessions, cursor };
}

export async function* allSessions(env: Environment, options: ListOptions): AsyncGenerator<SessionInfo> {
  let cursor: string | undefined;
  do {
    const page = await listSessions(env, { ...options, limit: 200, cursor });
    yield* page.sessions;
    cursor = page.cursor;
  } while (cursor !== undefined);
}

export function infoOf({ store }: Environment, { lease, ...row }: SessionRow): SessionInfo {
  return { ...row, interrupted: row.status === "running" && !isHeld(store, { lease }) };
}
