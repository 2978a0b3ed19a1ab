import type { Json } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";

export function parseJson(text: string): Json {
  try {
    return JSON.parse(text.trim(), refuseRounding);
  } catch (error) {
    throw new Error(`This cannot be read as JSON (${messageOf(error)}). Text needs double quotes around it.`);
  }
}

/** JavaScript would silently turn a long id into another. */
function refuseRounding(_: string, value: unknown, { source = "" } = {}): unknown {
  if (typeof value !== "number") return value;
  if (Number.isFinite(value) && (!/^-?\d{16,}$/.test(source) || String(value) === source)) return value;
  throw new Error(`${source} is too large to keep exactly`);
}
