import { isObject, type Json } from "../json/json.js";
import { PLAN_LIMITS, planError } from "./plan-json.js";

/** Stands for part of another step's result. This is also how it is written in JSON. */
export interface Ref<Step extends string = string, Path extends string = string> {
  readonly $step: Step;
  readonly path?: Path;
}

const REF = Symbol.for("nonoka.ref");

/**
 * The result of another step, or the part of it at a path such as `users[0].id` or `["odd key"]`. It implies a
 * dependency.
 *
 * @example
 * ```ts
 * plan("Refund order 7, and send the refund's id")
 *   .step("pay", refund, { orderId: "7", cents: 6400 })
 *   .step("tell", sendEmail, { text: ref("pay", "id") });
 * ```
 */
export function ref<const Step extends string, const Path extends string = "">(
  step: Step,
  path?: Path,
): Ref<Step, Path> {
  return Object.freeze(Object.defineProperty({ $step: step, ...(path && { path }) }, REF, { value: true }));
}

export function isMadeByRef(value: object): boolean {
  return REF in value;
}

const SEGMENT = /(?:^|(?!^)\.)([^.[\]]+)|\[(\d+)\]|\[("(?:[^"\\]|\\["\\])*")\]/gy;
const PROTOTYPE_KEYS = ["__proto__", "constructor", "prototype"];

/** Throws, naming the step, if the path is malformed or leads to a prototype. */
export function parsePath(step: string, path = ""): string[] {
  const matches = [...path.matchAll(SEGMENT)];
  const keys = matches.map(([, name, index, quoted]) => name ?? index ?? (JSON.parse(quoted ?? '""') as string));
  if (matches.map(([text]) => text).join("") !== path)
    throw planError(step, `has a malformed path "${path}". Write it like users[0].id`);
  if (keys.some((key) => PROTOTYPE_KEYS.includes(key)))
    throw planError(step, `has a path "${path}" that leads out of the data`);
  return keys;
}

/** A copy of a step's arguments in which each ref has been replaced. Throws if they are not plain JSON. */
export function mapRefs(step: string, value: unknown, replace: (found: Ref) => unknown, depth = 0): Json {
  if (depth > PLAN_LIMITS.argumentDepth)
    throw planError(step, `has arguments nested more than ${PLAN_LIMITS.argumentDepth} deep`);
  if (Array.isArray(value)) return value.map((item) => mapRefs(step, item, replace, depth + 1));
  if (value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value))
    return value as Json;
  if (!isObject(value) || ![Object.prototype, null].includes(Object.getPrototypeOf(value))) {
    throw planError(step, "has an argument that JSON cannot hold. A plan is stored, so use plain values");
  }
  if ("$step" in value) return replace(asRef(step, value)) as Json;
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.fromEntries(entries.map(([key, item]) => [key, mapRefs(step, item, replace, depth + 1)]));
}

function asRef(step: string, value: Record<string, unknown>): Ref {
  const { $step, path = "", ...rest } = value;
  if (typeof $step === "string" && typeof path === "string" && Object.keys(rest).length === 0)
    return value as object as Ref;
  throw planError(step, `has a malformed ref. Write it as { "$step": "id", "path": "users[0].id" }`);
}

/** The part of a result that a ref stands for. A path that does not exist throws: it never becomes null. */
export function followRef(step: string, { $step, path }: Ref, result: unknown): unknown {
  return parsePath(step, path).reduce((value, key) => {
    if (typeof value === "object" && value !== null && Object.hasOwn(value, key)) return Reflect.get(value, key);
    throw planError(step, `refers to "${path}", but the result of step "${$step}" has no "${key}" there`);
  }, result);
}
