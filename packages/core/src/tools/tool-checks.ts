import { NonokaError } from "../errors/nonoka-error.js";
import { isObject } from "../json/json.js";
import type { Capability, Execution, RetryPolicy } from "./capability.js";

/** The longest delay that a timer can hold. A longer one would fire at once. */
export const MAX_TIMEOUT_MS = 2 ** 31 - 1;

const EXECUTION_FLAGS: readonly string[] = [
  "readOnly",
  "idempotent",
  "exclusive",
  "mutatesWorkspace",
  "pagination",
] satisfies (keyof Execution)[];

const FIELDS: readonly string[] = [
  "name",
  "description",
  "inputSchema",
  "parameters",
  "execution",
  "invoke",
  "needsApproval",
  "recover",
  "onInDoubt",
  "retry",
  "timeoutMs",
  "external",
] satisfies (keyof Capability)[];

const RETRY_KEYS: readonly string[] = ["maxRetries", "initialDelayMs", "maxDelayMs"] satisfies (keyof RetryPolicy)[];

export const RETRY_POLICY = `an object with numbers for any of ${RETRY_KEYS.join(", ")}`;

export function isRetryPolicy(value: unknown): boolean {
  const isAmount = (amount: unknown): boolean =>
    amount === undefined || (typeof amount === "number" && amount >= 0 && amount <= MAX_TIMEOUT_MS);
  return (
    isObject(value) && Object.entries(value).every(([key, amount]) => RETRY_KEYS.includes(key) && isAmount(amount))
  );
}

export function isCapability(value: unknown): value is Capability {
  return isObject(value) && typeof value.name === "string" && typeof value.invoke === "function";
}

/** Tool files often run without a type check, where a misspelt `needsApproval` would silently open a gate. */
export function checkTool(tool: Capability<never>): void {
  const fault = findFault(tool);
  if (fault) throw new NonokaError("invalid_tool", `Tool "${tool.name}" ${fault}.`);
}

function findFault(tool: Capability<never>): string | undefined {
  const { name, description, execution, inputSchema, timeoutMs } = tool;
  if (typeof name !== "string" || !/^[\w-]{1,64}$/.test(name))
    return `needs a name of 1 to 64 letters, digits, "_" or "-"`;
  if (typeof description !== "string") return "needs a description, so that the model knows when to call it";
  const field = Object.keys(tool).find((key) => !FIELDS.includes(key));
  if (field)
    return `has an unknown option "${field}". Options: parameters, execution, run, needsApproval, recover, onInDoubt, retry, timeoutMs`;
  if (typeof tool.invoke !== "function") return `needs a "run" function`;
  if (/GeneratorFunction/.test(tool.invoke.constructor.name))
    return "cannot be a generator. Report with ctx.progress(), and return the result";
  if (tool.retry !== undefined && !isRetryPolicy(tool.retry)) return `needs ${RETRY_POLICY} as its retry`;
  const flag = Object.keys(execution).find((key) => !EXECUTION_FLAGS.includes(key));
  if (flag) return `has an unknown execution flag "${flag}". Flags: ${EXECUTION_FLAGS.join(", ")}`;
  if (!Object.values(execution).every((value) => isOneOf(value, "boolean")))
    return "needs true or false for each execution flag";
  if (!isOneOf(tool.needsApproval, "boolean", "function"))
    return "needs true, false or a function as its needsApproval";
  if (!isOneOf(tool.recover, "function")) return "needs a function as its recover";
  if (![undefined, "pause", "report"].includes(tool.onInDoubt)) return `needs "pause" or "report" as its onInDoubt`;
  if (execution.readOnly && execution.mutatesWorkspace) return "cannot be both readOnly and mutatesWorkspace";
  if (inputSchema.type !== undefined && inputSchema.type !== "object") return "must take an object as its parameters";
  if (timeoutMs !== undefined && !(timeoutMs > 0 && timeoutMs <= MAX_TIMEOUT_MS)) {
    return `needs a timeoutMs between 1 and ${MAX_TIMEOUT_MS}`;
  }
  return undefined;
}

function isOneOf(value: unknown, ...types: string[]): boolean {
  return value === undefined || types.includes(typeof value);
}
