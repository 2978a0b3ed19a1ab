import { redact } from "@nonoka/core";
import { isObject } from "@nonoka/core/internal";

type Arguments = Record<string, unknown>;

/** By name, and not by how the value looks: a command or a query has spaces too, and must come out the same. */
const PROSE_NAME =
  /(?:body|comment|content|description|explanation|feedback|letter|message|note|reason|subject|summary|text|title)s?$/i;

export function withoutSecrets(args: Arguments): Arguments {
  return without(args, (key, value) => {
    const shown = redact({ [key]: value })[key];
    return typeof shown === "string" && shown !== value;
  });
}

/** A model never words a sentence the same way twice. */
export function withoutProse(args: Arguments): Arguments {
  return without(
    args,
    (key, value) => PROSE_NAME.test(key) && typeof value === "string" && /\s|\P{ASCII}/u.test(value),
  );
}

/** The paths of what `kept` lacks. */
export function leftOut(args: unknown, kept: unknown, path: string): string[] {
  if (kept === undefined) return [path];
  if (typeof args !== "object" || args === null) return [];
  return Object.entries(args).flatMap(([key, value]) =>
    leftOut(value, Reflect.get(kept as object, key), `${path}.${key}`),
  );
}

function without(args: Arguments, isDropped: (key: string, value: unknown) => boolean): Arguments {
  const keep = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(keep) : isObject(value) ? without(value, isDropped) : value;
  const hasDroppedItem = (key: string, value: unknown): boolean =>
    Array.isArray(value) && value.some((item) => isDropped(key, item));
  const kept = Object.entries(args).filter(([key, value]) => !isDropped(key, value) && !hasDroppedItem(key, value));
  return Object.fromEntries(kept.map(([key, value]) => [key, keep(value)]));
}
