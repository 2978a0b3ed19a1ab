import * as z from "zod/mini";
import { NonokaError } from "../errors/nonoka-error.js";
import { isObject } from "../json/json.js";
import { anyFunction, fields, findFault, optional, type Rule, rule } from "../json/rules.js";
import { DURATION, parseDuration } from "../time/duration.js";
import type { Capability, Execution, RetryPolicy } from "./capability.js";

/** The longest delay that a timer can hold. A longer one would fire at once. */
export const MAX_TIMEOUT_MS = 2 ** 31 - 1;

export const duration = z.number().check(z.positive(), z.lte(MAX_TIMEOUT_MS));

const amount = z.optional(z.number().check(z.gte(0), z.lte(MAX_TIMEOUT_MS)));
const RETRY_FIELDS: Record<keyof RetryPolicy, typeof amount> = {
  maxRetries: amount,
  initialDelayMs: amount,
  maxDelayMs: amount,
};
export const retryPolicy = z.strictObject(RETRY_FIELDS);
export const RETRY_POLICY = `an object with numbers for any of ${Object.keys(RETRY_FIELDS).join(", ")}`;

/** "Owner" could mean the customer or a staff role. */
const role = z.string().check(
  z.regex(/^\S(.*\S)?$/),
  z.refine((name) => name === "owner" || name.toLowerCase() !== "owner"),
);
export const ROLE = `a role, or "owner" in lower case`;
const expiresIn = z.custom((value) => Boolean(parseDuration(value)));
export const EXPIRES_IN = `above 0: ${DURATION}`;
export const APPROVAL_FIELDS = {
  when: z.optional(anyFunction),
  reason: z.optional(z.string()),
  by: z.optional(role),
  expiresIn: z.optional(expiresIn),
};

/** `by: roles.manger` must not come to mean any of the staff. */
export function hasNoUnsetRole(approval: { by?: string | undefined }): boolean {
  return !("by" in approval) || approval.by !== undefined;
}

const FLAG = optional(rule(z.boolean(), "needs true or false for each execution flag"));
const EXECUTION: Record<keyof Execution, Rule> = {
  readOnly: FLAG,
  idempotent: FLAG,
  exclusive: FLAG,
  mutatesWorkspace: FLAG,
  pagination: FLAG,
};

const FIELDS: Record<keyof Capability, Rule> = {
  name: rule(z.string().check(z.regex(/^[\w-]{1,64}$/)), `needs a name of 1 to 64 letters, digits, "_" or "-"`),
  description: rule(z.string(), "needs a description, so that the model knows when to call it"),
  inputSchema: rule(z.object({ type: z.optional(z.literal("object")) }), "must take an object as its parameters"),
  parameters: optional(rule(z.unknown(), "")),
  strict: optional(rule(z.boolean(), "needs true or false as its strict")),
  checksOwnFormats: optional(rule(z.boolean(), "needs true or false as its checksOwnFormats")),
  external: optional(rule(z.boolean(), "needs true or false as its external")),
  invoke: rule(anyFunction, `needs a "run" function`),
  execution: fields(EXECUTION, {
    notAnObject: "needs an object as its execution",
    unknownKey: (flag, known) => `has an unknown execution flag "${flag}". Flags: ${known}`,
  }),
  needsApproval: optional(
    rule(
      z.union([z.boolean(), anyFunction, z.strictObject(APPROVAL_FIELDS).check(z.refine(hasNoUnsetRole))]),
      `needs true, false, a function or { by, when?, reason?, expiresIn? } as its needsApproval, where by is ${ROLE}, and expiresIn is ${EXPIRES_IN}`,
    ),
  ),
  by: optional(rule(role, `needs ${ROLE}, as its by`)),
  isQuestion: optional(rule(z.boolean(), "needs true or false as its isQuestion")),
  expiresIn: optional(rule(expiresIn, `needs an expiresIn ${EXPIRES_IN}`)),
  recover: optional(rule(anyFunction, "needs a function as its recover")),
  onInDoubt: optional(rule(z.enum(["pause", "report"]), `needs "pause" or "report" as its onInDoubt`)),
  retry: optional(rule(retryPolicy, `needs ${RETRY_POLICY} as its retry`)),
  timeoutMs: optional(rule(duration, `needs a timeoutMs between 1 and ${MAX_TIMEOUT_MS}`)),
};

const TOOL = fields(FIELDS, {
  notAnObject: "must be an object",
  unknownKey: (key) =>
    `has an unknown option "${key}". Options: parameters, strict, execution, run, needsApproval, recover, onInDoubt, retry, timeoutMs`,
});

/** For a tool whose arguments the runtime itself writes. */
export const ANY_ARGUMENTS: z.ZodMiniType = z.looseObject({});

/** Of what a caller may set in place of a tool's own. */
export function findCallOptionsFault({
  retry,
  timeoutMs,
}: Pick<Capability, "retry" | "timeoutMs">): string | undefined {
  return (
    (retry && findFault(FIELDS.retry, retry)) ??
    (timeoutMs === undefined ? undefined : findFault(FIELDS.timeoutMs, timeoutMs))
  );
}

export function isCapability(value: unknown): value is Capability {
  return isObject(value) && typeof value.name === "string" && typeof value.invoke === "function";
}

/** Tool files often run without a type check, where a misspelt `needsApproval` would silently open a gate. */
export function checkTool(tool: Capability<never>): void {
  const fault = findFault(TOOL, tool) ?? findContradiction(tool);
  if (fault) throw new NonokaError("invalid_tool", `Tool "${tool.name}" ${fault}.`);
}

function findContradiction(tool: Capability<never>): string | undefined {
  const { invoke, execution, by, external } = tool;
  if (!hasNoUnsetRole(tool)) return `needs ${ROLE}, as its by`;
  if (by !== undefined && !external)
    return `has "by", which is for external tools. To say who approves it, write needsApproval: { by: "${by}" }`;
  if (tool.expiresIn !== undefined && !external)
    return `has "expiresIn", which is for external tools. For its approval to expire, write needsApproval: { expiresIn }`;
  if (tool.isQuestion && !(by === "owner" && execution.readOnly))
    return `is a question, so it must be an external tool with by: "owner" and execution: { readOnly: true }`;
  if (/GeneratorFunction/.test(invoke.constructor.name))
    return "cannot be a generator. Report with ctx.progress(), and return the result";
  return execution.readOnly && execution.mutatesWorkspace ? "cannot be both readOnly and mutatesWorkspace" : undefined;
}
