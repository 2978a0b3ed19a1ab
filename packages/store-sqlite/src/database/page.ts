import { NonokaError } from "@nonoka/core";

/** A place in a listing that is ordered by time, and then by row key. */
export type Place = [createdAt: number, key: number];

/** Where the page starts: just after the cursor's place, or before every row. */
export function placeOf(cursor: string | undefined): Place {
  if (cursor === undefined) return [Number.POSITIVE_INFINITY, 0];
  const [createdAt = Number.NaN, key = Number.NaN] = Buffer.from(cursor, "base64url").toString().split(" ").map(Number);
  if (Number.isFinite(createdAt) && Number.isInteger(key) && cursorOf([createdAt, key]) === cursor) {
    return [createdAt, key];
  }
  throw new NonokaError("invalid_argument", "This cursor is not from this store. Pass the one from the page before.");
}

/** Takes the rows of a query for `limit + 1`, whose extra row shows that there is a next page. */
export function pageOf<Row extends { createdAt: number; key: number }>(
  found: Row[],
  limit: number,
): { rows: Row[]; cursor: string | undefined } {
  const last = found.length > limit ? found[limit - 1] : undefined;
  return { rows: found.slice(0, limit), cursor: last && cursorOf([last.createdAt, last.key]) };
}

function cursorOf(place: Place): string {
  return Buffer.from(place.join(" ")).toString("base64url");
}
