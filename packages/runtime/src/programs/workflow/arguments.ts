import type { Duration } from "@nonoka/core";
import {
  argumentsText,
  DURATION,
  excerpt,
  findCallOptionsFault,
  isName,
  isObject,
  messageOf,
  NAME,
  parseDuration,
} from "@nonoka/core/internal";
import type { CallOptions } from "../../calls/prepared-call.js";

// Checks of what a body passes to `w`. Each throws a plain Error that says what is wrong.

const MAX_ITEMS = 100_000;
const LAST_DATE = Date.UTC(9999, 0);

/** Keys that begin with "#" are the runtime's own. */
export function checkedKey(key: unknown): string {
  if (isName(key) && !key.startsWith("#")) return key;
  throw new Error(`its key must be ${NAME}, and not begin with "#"`);
}

/** A misspelt `undo` or `timeout` would silently take a protection away. */
export function checkOptions(options: unknown, known: readonly string[]): void {
  if (!isObject(options)) throw new Error("its options must be an object");
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown) throw new Error(`"${unknown}" is not an option. Options: ${known.join(", ")}`);
}

export function checkedCallOptions({ undo, retry, timeoutMs }: CallOptions & { undo?: unknown }): CallOptions {
  if (undo !== undefined && typeof undo !== "function")
    throw new Error("undo must be a function that gives { tool, args }");
  const fault = findCallOptionsFault({ retry, timeoutMs });
  if (fault) throw new Error(`it ${fault}`);
  return { retry, timeoutMs, needsCertainty: undo !== undefined };
}

export function checkedText(args: unknown): string {
  try {
    return argumentsText(args) ?? "null";
  } catch (error) {
    throw new Error(`its arguments are not JSON (${messageOf(error)})`);
  }
}

export function checkedDuration(duration: Duration): number {
  const ms = parseDuration(duration);
  if (ms === undefined) throw new Error(`${shown(duration)} is not a duration. Give ${DURATION}`);
  return ms;
}

/** Text with no zone would mean another time on each machine. */
export function checkedDate(date: Date | number | string): number {
  const hasZone = typeof date === "string" && /^\d{4}-\d\d-\d\dT.*(Z|[+-]\d\d:?\d\d)$/i.test(date.trim());
  // `Date.parse` takes 31 February for a day in March.
  const isRealDay = (day: string): boolean => new Date(day).toJSON()?.startsWith(day);
  const ms =
    hasZone && isRealDay(date.trim().slice(0, 10))
      ? Date.parse(date.trim())
      : typeof date === "number" || date instanceof Date
        ? Number(date)
        : Number.NaN;
  if (ms >= 0 && ms <= LAST_DATE) return Math.round(ms);
  throw new Error(
    `${shown(date)} is not a time. Give a Date, milliseconds since 1970, or text such as "2031-03-04T08:00:00Z"`,
  );
}

export function checkedItems<Item>(items: Iterable<Item>): Item[] {
  if (typeof items !== "object" || items === null || !(Symbol.iterator in items))
    throw new Error("its items must be a list. If they come from a step, await it first");
  const list: Item[] = [];
  for (const item of items)
    if (list.push(item) > MAX_ITEMS)
      throw new Error(`it has over ${MAX_ITEMS} items. Go in pages, with w.continueWith`);
  return list;
}

export function checkedItemKey(key: unknown, index: number): string {
  if (isName(key) || Number.isFinite(key)) return String(key);
  throw new Error(`keyOf gave ${shown(key)} for item ${index}. It must give a number, or ${NAME}`);
}

export function shown(value: unknown): string {
  return typeof value === "string"
    ? JSON.stringify(excerpt(value, 100))
    : excerpt(messageOf(value instanceof Date ? String(value) : value), 100);
}
