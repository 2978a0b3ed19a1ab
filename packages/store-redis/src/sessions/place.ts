import { NonokaError } from "@nonoka/core";
import { decodeName, encodeName } from "../server/names.js";

/** A session's name in the index, "createdAt:life:id". Places are ASCII, and sort by time. */
const PLACE = /^\d{16}:[0-9a-f]{8}:[!-~]*$/;

export function placeOf(id: string, life: string, createdAt: number): string {
  return `${String(Math.floor(createdAt)).padStart(16, "0")}:${life}:${encodeName(id)}`;
}

/** Undefined if the place is damaged. */
export function sessionAt(place: string): { id: string; life: string; createdAt: number } | undefined {
  const [createdAt, life = "", name = ""] = place.split(":");
  const id = PLACE.test(place) ? decodeName(name) : undefined;
  return id === undefined ? undefined : { id, life, createdAt: Number(createdAt) };
}

export function cursorAfter(place: string): string {
  return Buffer.from(place).toString("base64url");
}

/** With no cursor, a place that sorts after all others. */
export function placeOfCursor(cursor: string | undefined): string {
  return cursor === undefined ? "~" : decodeCursor(cursor, PLACE);
}

export function decodeCursor(cursor: string, shape: RegExp): string {
  const place = Buffer.from(cursor, "base64url").toString();
  if (shape.test(place)) return place;
  throw new NonokaError("invalid_argument", "This cursor is not from this store. Pass the one from the page before.");
}
