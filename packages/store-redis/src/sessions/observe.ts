import type { SessionRow } from "@nonoka/core/store";
import type { Connection } from "../server/connection.js";
import { sessionKeys } from "./keys.js";
import { OBSERVE } from "./read-scripts.js";

/** What a session's own keys say. `life` is absent if it does not exist, and `row` until it has records. */
export interface Observation {
  life?: string | undefined;
  version: number;
  row?: SessionRow | undefined;
}

export type Reply = (string | number | null)[];

export async function observe(redis: Connection, id: string): Promise<Observation> {
  return observationOf(id, await redis.run<Reply>(OBSERVE, sessionKeys(redis, id)));
}

/** Reads what `observation()` gives in a script. */
export function observationOf(id: string, [life, version, summary, length, token, holder]: Reply): Observation {
  const observation: Observation = { life: life ? String(life) : undefined, version: Number(version) };
  if (!life || !summary) return observation;
  const row: SessionRow = { ...JSON.parse(String(summary)), id, length: Number(length) };
  if (token) row.lease = { token: String(token), holder: String(holder ?? "") };
  return { ...observation, row };
}
