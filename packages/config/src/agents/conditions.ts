import { isObject, own } from "@nonoka/core/internal";
import type { Condition } from "../schema/conditions.js";

type Plain = string | number | boolean;

/** True if every condition holds. One that cannot be judged holds, so that odd arguments still need approval. */
export function conditionsHold(conditions: Readonly<Record<string, Condition>>, args: unknown): boolean {
  return Object.entries(conditions).every(([path, condition]) => {
    const value = path.split(".").reduce((parent, key) => (isObject(parent) ? own(parent, key) : undefined), args);
    return holds(condition, value);
  });
}

function holds({ eq, ne, gt, gte, lt, lte, in: among, notIn, matches }: Condition, value: unknown): boolean {
  if (typeof value !== "string" && typeof value !== "number" && typeof value !== "boolean") return true;
  // As text, since a variable gives "5" where the file would give 5.
  const equals = (other: Plain): boolean => String(other) === String(value);
  const isInRange = (amount: number): boolean =>
    amount > (gt ?? -Infinity) &&
    amount >= (gte ?? -Infinity) &&
    amount < (lt ?? Infinity) &&
    amount <= (lte ?? Infinity);
  return (
    (eq === undefined || equals(eq)) &&
    (ne === undefined || !equals(ne)) &&
    (among === undefined || among.some(equals)) &&
    (notIn === undefined || !notIn.some(equals)) &&
    (matches === undefined || typeof value !== "string" || matches.test(value)) &&
    (typeof value !== "number" || !Number.isFinite(value) || isInRange(value))
  );
}
