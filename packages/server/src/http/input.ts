import { text as readText } from "node:stream/consumers";
import { excerpt, findInexactNumber, findJsonExcess, isObject, messageOf, parseExactJson } from "@nonoka/core/internal";
import { z } from "zod";
import { HttpError } from "./errors.js";
import type { Route } from "./route.js";

/** The values leave room for a long chat, whose client sends all of it with each message. */
const JSON_LIMITS = { depth: 128, values: 500_000 };

/** A whole number in a query string or a header. */
export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): z.ZodType<number> {
  const toNumber = (text: unknown): unknown => (typeof text === "string" && /^-?\d+$/.test(text) ? Number(text) : text);
  return z.preprocess(toNumber, z.int().min(least).max(most));
}

/** Counts a list or a map before its items are checked, since collecting millions of faults would stall the process. */
export function atMost<T>(count: number, schema: z.ZodType<T>): z.ZodType<T> {
  return z.preprocess((value, context) => {
    const size = Array.isArray(value) ? value.length : isObject(value) ? Object.keys(value).length : 0;
    if (size > count) context.addIssue(`It has ${size} items, and the limit is ${count}`);
    return value;
  }, schema);
}

/** Throws a 400 that names the first field at fault. */
export function validate<T>(schema: z.ZodType<T>, value: unknown, where: string, path: PropertyKey[] = []): T {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const issue = innermost(error.issues[0] as z.core.$ZodIssue);
  const key = issue.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [];
  const field = excerpt([...path, ...issue.path, ...key].join("."), 200) || undefined;
  const fault = excerpt(issue.message, 300);
  const message = `${field ? `"${field}" in the` : "The"} ${where} is not valid. ${fault}`;
  throw new HttpError("invalid_request", message, { field, fault });
}

/** Of a union's alternatives, the one that the value got furthest into is the one that was meant. */
function innermost(issue: z.core.$ZodIssue): z.core.$ZodIssue {
  const inner = issue.code === "invalid_union" && issue.errors.flat().find(({ path }) => path.length > 0);
  return inner ? innermost({ ...inner, path: [...issue.path, ...inner.path] }) : issue;
}

/** An empty body reads as `{}`. */
export async function readJson(
  { headers, body }: Request,
  maxBytes: number,
  keepsDigits: Route["keepsDigits"],
): Promise<unknown> {
  // A page can post any other type to another site, cookies included, without that site's consent.
  if (headers.has("origin") && !/^application\/json\b/i.test(headers.get("content-type") ?? ""))
    throw new HttpError("unsupported_media_type", "A browser must send Content-Type: application/json.");
  return parseBody(body ? await readText(upTo(maxBytes, body)) : "", keepsDigits);
}

export function parseBody(text: string, keepsDigits?: Route["keepsDigits"]): unknown {
  const rounded = parseJson(text);
  if (!findInexactNumber(text)) return rounded;
  const exact = parseExactJson(text);
  for (const path of roundedPaths(rounded, exact, [])) {
    if (keepsDigits?.(path)) continue;
    const field = excerpt(path.join("."), 200) || undefined;
    const message = `The number${field ? ` at "${field}"` : ""} is too large to keep exactly. Send it as a string.`;
    throw new HttpError("invalid_request", message, { field });
  }
  return exact;
}

function* roundedPaths(rounded: unknown, exact: unknown, path: readonly string[]): Generator<readonly string[]> {
  if (typeof rounded !== typeof exact) yield path;
  if (typeof rounded !== "object" || rounded === null) return;
  for (const [key, item] of Object.entries(rounded)) {
    const kept: unknown = Reflect.get(exact as object, key);
    if (item !== kept) yield* roundedPaths(item, kept, [...path, key]);
  }
}

function parseJson(text: string): unknown {
  const excess = findJsonExcess(text, JSON_LIMITS);
  if (excess) {
    const fault = `It is ${excess}, which is the limit.`;
    throw new HttpError("invalid_request", `The body is too large. ${fault} Send less at once.`, { fault });
  }
  try {
    return JSON.parse(text.trim() || "{}");
  } catch (error) {
    throw new HttpError("invalid_request", `The body cannot be read as JSON: ${messageOf(error)}.`);
  }
}

async function* upTo(maxBytes: number, body: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  // Cancelling would close the socket before the client has its answer.
  for await (const chunk of body.values({ preventCancel: true })) {
    bytes += chunk.length;
    if (bytes > maxBytes)
      throw new HttpError(
        "body_too_large",
        `The body is over the limit of ${maxBytes} bytes. Give large files by URL.`,
      );
    yield chunk;
  }
}
