import type { $ZodType, input, output } from "zod/v4/core";
import { messageOf, NonokaError } from "../errors/nonoka-error.js";
import { isObject, type JsonSchema } from "../json/json.js";
import { isZodSchema, jsonSchemaOf } from "../json/schema.js";
import type { Duration } from "../time/duration.js";
import type {
  ApprovalCheck,
  Awaitable,
  Capability,
  Execution,
  Recovery,
  RetryPolicy,
  Tool,
  ToolApproval,
} from "./capability.js";
import type { Unwrapped } from "./results.js";
import type { RunContext } from "./run-context.js";
import { checkTool } from "./tool-checks.js";

type Parameters = $ZodType | JsonSchema;
type ArgsOf<Schema> = Schema extends $ZodType ? output<Schema> : Record<string, unknown>;
type InputOf<Schema> = Schema extends $ZodType ? input<Schema> : Record<string, unknown>;

interface ToolDeclaration<Schema, Deps> {
  name: string;
  description: string;
  /** A zod object or a JSON Schema. Leave it out for a tool with no arguments. */
  parameters?: Schema;
  /** Asks the model's server to hold the model to `parameters`. The arguments are checked here in any case. */
  strict?: boolean;
  execution?: Execution;
  needsApproval?: boolean | ApprovalCheck<ArgsOf<Schema>, Deps> | ToolApproval<ArgsOf<Schema>, Deps>;
}

export interface ExternalToolOptions<Schema, Deps> extends ToolDeclaration<Schema, Deps> {
  /** Who sends the result: a staff role, or "owner" for the session's customer. Any of the staff by default. */
  by?: string;
  /** It asks the user something, as `askUser()` does. Their next message is its result. It needs `by: "owner"`. */
  isQuestion?: boolean;
  /** If no result has come after this long, the call ends without one. */
  expiresIn?: Duration;
}

export interface ToolOptions<Schema, Result, Deps> extends ToolDeclaration<Schema, Deps> {
  run: (args: ArgsOf<Schema>, ctx: RunContext<Deps>) => Result;
  /** Asked when a crash, a timeout or an error has left the outcome unknown. */
  recover?: (
    args: ArgsOf<Schema>,
    ctx: RunContext<Deps>,
  ) => Awaitable<Recovery<NoInfer<Awaited<Result> | Unwrapped<Awaited<Result>>>>>;
  onInDoubt?: "pause" | "report";
  retry?: RetryPolicy;
  timeoutMs?: number;
}

/**
 * Defines a tool. It is taken to have side effects unless its `execution` says otherwise, so it is never silently run
 * twice. Annotate `ctx` as `RunContext<Deps>` to say which `deps` it needs.
 *
 * @example
 * ```ts
 * const refund = tool({
 *   name: "refund",
 *   description: "Refund an order.",
 *   parameters: z.object({ orderId: z.string(), cents: z.int() }),
 *   needsApproval: ({ cents }) => cents > 5000,
 *   run: ({ orderId, cents }, ctx) => bank.refund(orderId, cents, ctx.idempotencyKey),
 * });
 * ```
 */
export function tool<Schema extends Parameters = JsonSchema, Result = unknown, Deps = unknown>(
  options: ToolOptions<Schema, Result, Deps>,
): Tool<InputOf<Schema>, Unwrapped<Awaited<Result>>, NoInfer<Deps>> {
  const { run, ...rest } = options;
  return build({ ...rest, invoke: run });
}

/**
 * The same as `tool`, with the type of `deps` fixed for all of the tool's callbacks.
 *
 * @example
 * ```ts
 * const shopTool = toolWith<{ shop: string }>();
 * shopTool({ name: "shop_name", description: "Give the shop's name.", run: (_args, { deps }) => deps.shop });
 * ```
 */
export function toolWith<Deps>(): <Schema extends Parameters = JsonSchema, Result = unknown>(
  options: ToolOptions<Schema, Result, Deps>,
) => Tool<InputOf<Schema>, Unwrapped<Awaited<Result>>, Deps> {
  return tool;
}

/**
 * Declares a tool that a host, such as an editor, runs. A call pauses the session until the host sends its result.
 *
 * @example
 * ```ts
 * const openFile = externalTool({
 *   name: "open_file",
 *   description: "Open a file in the editor.",
 *   parameters: z.object({ path: z.string() }),
 * });
 * ```
 */
export function externalTool<Schema extends Parameters = JsonSchema, Deps = unknown>(
  options: ExternalToolOptions<Schema, Deps>,
): Tool<InputOf<Schema>, unknown, NoInfer<Deps>> {
  const invoke = (): never => {
    throw new NonokaError("invalid_tool", `Tool "${options.name}" is external: only its host can run it.`);
  };
  return build({ ...options, external: true, invoke });
}

interface Draft {
  name: string;
  parameters?: Parameters;
  execution?: Execution;
  external?: true;
  invoke: unknown;
}

function build<Deps>({
  parameters = { type: "object", properties: {} },
  execution = {},
  ...rest
}: Draft): Capability<Deps> {
  // The callbacks take parsed arguments, which the dispatcher guarantees.
  const built = {
    ...rest,
    ...schemasOf(rest.name, parameters),
    execution: isObject(execution) ? { ...execution } : execution,
  } as Capability<Deps>;
  checkTool(built);
  return Object.freeze(built);
}

function schemasOf(name: string, parameters: Parameters): Pick<Capability, "parameters" | "inputSchema"> {
  try {
    if (isZodSchema(parameters)) return { parameters, inputSchema: jsonSchemaOf(parameters) };
    if ("safeParse" in parameters) throw new Error("it is a zod 3 schema. Use zod 4, or a JSON Schema");
    if (Object.values(parameters).some((value) => isObject(value) && isZodSchema(value))) {
      throw new Error("it is a bare shape. Wrap it in z.object()");
    }
    return { inputSchema: parameters };
  } catch (cause) {
    throw new NonokaError("invalid_tool", `Tool "${name}" has bad parameters: ${messageOf(cause)}.`, { cause });
  }
}
