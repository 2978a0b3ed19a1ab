import type { Json } from "@nonoka/core";
import { findInexactNumber, messageOf, parseExactJson } from "@nonoka/core/internal";

/** For a result. A number that JavaScript would round, such as a long id, becomes a string of its digits. */
export function parseResult(text: string): Json {
  try {
    return parseExactJson(text.trim()) as Json;
  } catch (error) {
    throw new Error(`This cannot be read as JSON (${messageOf(error)}). Text needs double quotes around it.`);
  }
}

/** For arguments and plans. A tool may need a number, so one that would be rounded is refused. */
export function parseJson(text: string): Json {
  const value = parseResult(text);
  const inexact = findInexactNumber(text);
  if (inexact) throw new Error(`${inexact} is too large to keep exactly. Put it in double quotes.`);
  return value;
}
