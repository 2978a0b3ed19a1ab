import { type Json, messageOf } from "@nonoka/core";

/** Refuses a number that JavaScript would silently turn into another. */
export function parseJson(text: string): Json {
  try {
    return JSON.parse(text.trim(), (_, value, context?: { source?: string }) => {
      const source = context?.source ?? "";
      const isRounded = /^-?\d{16,}$/.test(source) && String(value) !== source;
      if (isRounded || (Math.abs(value) === Infinity && typeof value === "number"))
        throw new Error(`${source} is too large to keep exactly`);
      return value;
    });
  } catch (error) {
    throw new Error(`This cannot be read as JSON (${messageOf(error)}). Text needs double quotes around it.`);
  }
}
