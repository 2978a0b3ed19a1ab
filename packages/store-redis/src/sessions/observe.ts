import { parseSummary, type SessionRow, type SessionSummary } from "@nonoka/core/store";
import type { Connection } from "../server/connection.js";
import { sessionKeys } from "./keys.js";
import { OBSERVE } from "./read-scripts.js";
import { isStatus } from "./statuses.js";

/** What a session's own keys say. `life` is absent if it has no state, and `row` until it has records. */
export interface Observation {
  life?: string | undefined;
  version: number;
  row?: SessionRow | undefined;
}

export type Reply = (string | number | null)[];

/** What the caller knows of a session, for a row whose summary is damaged. */
type Known = Parameters<typeof parseSummary>[1];

export async function observe(redis: Connection, id: string, known?: Known): Promise<Observation> {
  return observationOf(id, await redis.run<Reply>(OBSERVE, sessionKeys(redis, id)), known);
}

/** Reads what `observation()` gives in a script. */
export function observationOf(id: string, reply: Reply, known: Known = {}): Observation {
  const [life, version, length, summary, token, holder, status, identity, wakeAt] = reply;
  const observation: Observation = { life: life ? String(life) : undefined, version: Number(version) };
  if (Number(length) === 0) return observation;
  const fallback = { ...known, ...parseIdentity(String(identity)), ...(isStatus(status) && { status }) };
  const row: SessionRow = { ...parseSummary(String(summary), fallback), id, length: Number(length) };
  if (row.damaged && wakeAt !== null) row.wakeAt = Number(wakeAt);
  if (token) row.lease = { token: String(token), holder: String(holder ?? "") };
  return { ...observation, row };
}

/** Kept beside the summary, so that a session whose summary is damaged still has its owner and its place. */
export function identityOf({ createdAt, agent, owner, tenant }: SessionSummary): string {
  return JSON.stringify([createdAt, agent, owner, tenant]);
}

function parseIdentity(json: string): Known {
  try {
    const [createdAt, ...names]: unknown[] = JSON.parse(json);
    const [agent, owner, tenant] = names.map((name) => (typeof name === "string" ? name : undefined));
    if (typeof createdAt === "number" && agent !== undefined) return { createdAt, agent, owner, tenant };
  } catch {}
  return {};
}
