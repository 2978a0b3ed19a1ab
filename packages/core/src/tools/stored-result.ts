import type { Json } from "../json/json.js";
import { MAX_JSON_DEPTH } from "../json/json-size.js";
import { plainFormOf } from "../json/plain-form.js";
import { file, image, isMedia, type MediaSource } from "../messages/media.js";
import { isReceipt, isToolResponse, receipt, toolResponse } from "./results.js";

/** What JSON cannot tell from a plain object, and how to make it again. */
const REVIVERS = {
  receipt: (fields: object) => receipt(fields),
  response: (fields: object) => toolResponse({ data: undefined, ...fields }),
  image: (fields: object) => image(fields as MediaSource),
  file: (fields: object) => file(fields as MediaSource),
};

/** Where one of those is. Marks are kept beside the value, so that no plain value can be taken for one. */
type Mark = [kind: keyof typeof REVIVERS, ...path: string[]];

/** A tool's result as JSON text. Throws for one that has no such form, while its transaction can still be rolled back. */
export function encodeResult(result: unknown): string {
  const marks: Mark[] = [];
  const value = toJson(result, ["value"], [], marks);
  return JSON.stringify({ value, marks: marks.length > 0 ? marks : undefined });
}

export function decodeResult(text: string): unknown {
  const stored = JSON.parse(text) as { value?: unknown; marks?: Mark[] };
  for (const [kind, ...path] of stored.marks ?? []) {
    const key = path.pop() as string;
    const parent = path.reduce<object>((object, step) => Reflect.get(object, step), stored);
    Reflect.set(parent, key, REVIVERS[kind](Reflect.get(parent, key)));
  }
  return stored.value;
}

function toJson(value: unknown, path: string[], ancestors: object[], marks: Mark[]): Json | undefined {
  if (typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value))) return String(value);
  if (typeof value === "function" || typeof value === "symbol") refuse(path, `is a ${typeof value}`);
  if (typeof value !== "object" || value === null) return value as Json | undefined;
  if (ancestors.includes(value)) refuse(path, "is part of a cycle");
  if (ancestors.length >= MAX_JSON_DEPTH) refuse([], `is nested more than ${MAX_JSON_DEPTH} deep`);
  if ("then" in value && typeof value.then === "function") refuse(path, "is a promise");
  if (Symbol.asyncIterator in value) refuse(path, "is a stream");

  const below = [...ancestors, value];
  const plain = plainFormOf(value);
  if (plain !== value) return toJson(plain, path, below, marks);
  const convert = (key: string, item: unknown): Json | undefined => toJson(item, [...path, key], below, marks);
  if (Array.isArray(value)) return value.map((item, index) => convert(String(index), item) ?? null);

  const kind = isReceipt(value) ? "receipt" : isToolResponse(value) ? "response" : isMedia(value) && value.type;
  const entries = Object.entries(value).filter(([key]) => !(kind && key === "kind"));
  const json = Object.fromEntries(entries.map(([key, item]) => [key, convert(key, item)]));
  // After those inside it, which are then revived first.
  if (kind) marks.push([kind, ...path]);
  return json as Json;
}

function refuse(path: string[], fault: string): never {
  const where = ["result", ...path.slice(1)].join(".");
  throw new Error(`Its ${where} ${fault}, and cannot be stored. Return plain data, such as a query's rows.`);
}
