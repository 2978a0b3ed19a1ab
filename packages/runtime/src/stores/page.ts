import { NonokaError } from "@nonoka/core";
import type { RowPage, SessionRow } from "@nonoka/core/store";

type Place = readonly [rank: number, id: string];

/** A copy of the rows that follow the cursor, lowest rank first. */
export function pageOf(
  rows: readonly SessionRow[],
  rankOf: (row: SessionRow) => number,
  limit: number,
  cursor: string | undefined,
): RowPage {
  const placeOf = (row: SessionRow): Place => [rankOf(row), row.id];
  const after = cursor === undefined ? undefined : parseCursor(cursor);
  const rest = rows
    .filter((row) => !after || compare(after, placeOf(row)) < 0)
    .sort((a, b) => compare(placeOf(a), placeOf(b)));
  const last = rest.length > limit ? rest[limit - 1] : undefined;
  return { rows: structuredClone(rest.slice(0, limit)), cursor: last && placeOf(last).join(":") };
}

function compare([rankA, idA]: Place, [rankB, idB]: Place): number {
  return rankA - rankB || Number(idA < idB) - Number(idA > idB);
}

function parseCursor(cursor: string): Place {
  const [, rank, id] = /^(-?[\d.]+):(.+)$/s.exec(cursor) ?? [];
  if (id === undefined)
    throw new NonokaError("invalid_argument", "The cursor is not one that this store gave. Pass it on unchanged.");
  return [Number(rank), id];
}
