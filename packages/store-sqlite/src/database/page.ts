import { NonokaError } from "@nonoka/core";

/** A place in a listing that is ordered by time, and then by row key. */
export type Place = [time: number, key: number];

/** Where a listing starts. */
export const NEWEST: Place = [Number.POSITIVE_INFINITY, 0];
export const OLDEST: Place = [Number.NEGATIVE_INFINITY, 0];

/** The place that the page starts after. Undefined for the first page. */
export function placeOf(cursor: string | undefined): Place | undefined {
  if (cursor === undefined) return undefined;
  const [time = Number.NaN, key = Number.NaN] = Buffer.from(cursor, "base64url").toString().split(" ").map(Number);
  if (Number.isFinite(time) && Number.isInteger(key) && cursorOf([time, key]) === cursor) return [time, key];
  throw new NonokaError("invalid_argument", "This cursor is not from this store. Pass the one from the page before.");
}

/** Takes the rows of a query for `limit + 1`, whose extra row shows that there is a next page. */
export function pageOf<Row extends { key: number }>(
  found: Row[],
  limit: number,
  timeOf: (row: Row) => number,
): { rows: Row[]; cursor: string | undefined } {
  const last = found.length > limit ? found[limit - 1] : undefined;
  return { rows: found.slice(0, limit), cursor: last && cursorOf([timeOf(last), last.key]) };
}

function cursorOf(place: Place): string {
  return Buffer.from(place.join(" ")).toString("base64url");
}
