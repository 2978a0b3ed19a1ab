import { createHash } from "node:crypto";
import { NonokaError } from "@nonoka/core";

/** Where a session stands in an index. */
export type Place = [time: number, sessionKey: string];

export interface KeyPage {
  keys: string[];
  cursor: string | undefined;
}

/** LMDB limits a key's length and bytes, and ids and owners can be any text. */
export function keyOf(...values: (string | undefined)[]): string {
  return createHash("sha256").update(JSON.stringify(values)).digest("hex");
}

/** Takes more than `limit` places if there are more. The cursor is the first place of the next page. */
export function pageOf(places: Place[], limit: number): KeyPage {
  return { keys: places.slice(0, limit).map(([, key]) => key), cursor: places[limit]?.join(":") };
}

export function placeOf(cursor: string): Place {
  const [, time, key] = /^(-?\d+(?:\.\d+)?):([0-9a-f]{64})$/.exec(cursor) ?? [];
  if (key === undefined) throw new NonokaError("invalid_argument", "This store did not give that cursor.");
  return [Number(time), key];
}
