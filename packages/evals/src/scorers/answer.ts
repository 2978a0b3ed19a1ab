import { NonokaError } from "@nonoka/core";
import { canonicalArguments, canonicalJson, isObject } from "@nonoka/core/internal";
import { hasFields } from "../cases/fits.js";
import { builtIn, type Scorer, unless } from "./scorer.js";
import { quote } from "./wording.js";

/** The answer is `wanted`, or else the case's `expected`. Spaces around a text do not count. */
export function exactAnswer(wanted?: unknown): Scorer {
  return builtIn("exact", ({ output, expected }) => {
    const right = required(wanted === undefined ? expected : wanted);
    return unless(!isSame(output, right) && `The answer is ${quote(output)}, and should be ${quote(right)}.`);
  });
}

/**
 * The answer holds each of these texts, or else the case's `expected`, in any letter case. A number must stand whole, so
 * "164" does not hold "64". A structured answer must have the fields of an object, and may have more.
 */
export function answerContains(wanted?: string | readonly string[] | Readonly<Record<string, unknown>>): Scorer {
  return builtIn("contains", ({ output, expected }) => {
    const parts = [required(wanted ?? expected)].flat();
    if (parts.length === 0 || parts.includes("")) throw new Error("It is given nothing to look for.");
    const missing = parts.filter((part) => (isObject(part) ? !hasFields(output, part) : !holds(output, String(part))));
    return unless(
      missing.length > 0 && `The answer lacks ${missing.map(quote).join(" and ")}. It is ${quote(output)}.`,
    );
  });
}

function isSame(output: unknown, right: unknown): boolean {
  if (typeof output !== "string") return canonicalJson(output) === canonicalJson(right);
  const text = output.trim().normalize();
  // A file gives 42.50 as a number, whatever its author meant.
  if (typeof right === "number") return /^-?\d+(\.\d+)?$/.test(text) && Number(text) === right;
  if (typeof right === "string") return text === right.trim().normalize();
  if (typeof right === "boolean") return text.toLowerCase() === String(right);
  return canonicalArguments(text) === canonicalJson(right);
}

function holds(output: unknown, part: string): boolean {
  const fold = (text: string): string => text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();
  const [text, wanted] = [fold(typeof output === "string" ? output : JSON.stringify(output)), fold(part)];
  for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + 1)) {
    const end = at + wanted.length;
    const cutsStart = /^\d/.test(wanted) && /\d[.,]?$|(^|\s)-$/.test(text.slice(Math.max(at - 2, 0), at));
    const cutsEnd = /\d$/.test(wanted) && /^(\d|,\d|\.0*[1-9])/.test(text.slice(end, end + 20));
    if (!cutsStart && !cutsEnd) return true;
  }
  return false;
}

function required(value: unknown): unknown {
  if (value !== undefined) return value;
  throw new NonokaError("invalid_argument", `The case has no "expected" to compare the answer with. Add one.`);
}
