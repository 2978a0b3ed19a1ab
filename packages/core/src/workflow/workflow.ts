import type { $ZodType, input, output } from "zod/v4/core";
import type { Agent, AgentSettings } from "../agent/agent.js";
import { type AllNeeds, defineAgent } from "../agent/define-agent.js";
import { messageOf, NonokaError } from "../errors/nonoka-error.js";
import { type AfterJson, isObject, type JsonSchema } from "../json/json.js";
import { isZodSchema, jsonSchemaOf } from "../json/schema.js";
import type { ToolSource } from "../tools/tool-registry.js";
import type { WorkflowContext } from "./context.js";
import { isName, NAME } from "./names.js";

/** An agent with code in place of a model. It is frozen configuration too, and sessions are tied to its name. */
export interface Workflow<Input = unknown, Result = unknown, Deps = unknown> extends Agent<Deps, Result> {
  readonly input: { readonly schema: $ZodType; readonly jsonSchema: JsonSchema } | undefined;
  readonly run: (w: WorkflowContext<Deps>, input: never) => unknown;
  /** For inference only: never present. */
  readonly types?: { input: Input; result: Result };
}

const SETTINGS = [
  "name",
  "description",
  "approval",
  "maxConcurrency",
  "defaultRetry",
  "defaultTimeoutMs",
  "runtimeLimits",
  "metadata",
  "tags",
] as const;
const OPTIONS: readonly string[] = ["input", "run", "tools", ...SETTINGS];
/** Higher than an agent's, so that it is a map's own `concurrency` that usually counts. */
const MAX_CONCURRENCY = 100;

// biome-ignore lint/suspicious/noConfusingVoidType: a workflow with no input is given none
type InputOf<Schema> = Schema extends $ZodType ? input<Schema> : void;
type ParsedOf<Schema> = Schema extends $ZodType ? output<Schema> : undefined;

export interface WorkflowOptions<Schema, Result, Tools, Deps> extends Pick<AgentSettings, (typeof SETTINGS)[number]> {
  /** A zod schema. Leave it out for a workflow that takes no input. */
  input?: Schema;
  /** Tools that `w.call` can find by name. The workflow's `deps` include whatever they need. */
  tools?: Tools;
  /** The body. It runs again at every resume, so it must wait only for `w`, and do all else inside steps. */
  run: (w: WorkflowContext<Deps, InputOf<Schema>>, input: ParsedOf<Schema>) => Result;
}

/**
 * Defines a workflow: a plain async function whose steps are recorded. Its `deps` are whatever its `tools` need, and
 * whatever an annotation `w: WorkflowContext<Deps>` says.
 *
 * @example
 * ```ts
 * const chase = workflow({
 *   name: "chase",
 *   input: z.object({ invoiceId: z.string() }),
 *   async run(w, { invoiceId }) {
 *     await w.call("remind", sendEmail, { text: `Please pay invoice ${invoiceId}.` });
 *     const payment = await w.waitFor("payment", paid, { timeout: "3d" });
 *     return payment?.cents ?? 0;
 *   },
 * });
 * ```
 */
export function workflow<
  Schema extends $ZodType | undefined = undefined,
  Result = unknown,
  const Tools extends readonly ToolSource<never>[] = readonly ToolSource[],
  Deps = unknown,
>(
  options: WorkflowOptions<Schema, Result, Tools, Deps & NoInfer<AllNeeds<Tools>>>,
): Workflow<InputOf<Schema>, AfterJson<Awaited<Result>>, NoInfer<Deps & AllNeeds<Tools>>>;
export function workflow(options: WorkflowOptions<$ZodType, unknown, readonly ToolSource[], unknown>): Workflow {
  if (!isName(options?.name)) throw new NonokaError("invalid_workflow", `A workflow needs a name: ${NAME}.`);
  const { input: schema, run, maxConcurrency = MAX_CONCURRENCY, ...settings } = options;
  const invalid = (fault: string, cause?: unknown): NonokaError =>
    new NonokaError("invalid_workflow", `Workflow "${options.name}": ${fault}`, { cause });

  const unknown = Object.keys(options).find((key) => !OPTIONS.includes(key));
  if (unknown) throw invalid(`"${unknown}" is not an option. Options: ${OPTIONS.join(", ")}.`);
  if (typeof run !== "function" || /Generator/.test(run.constructor.name))
    throw invalid("run must be an async function of (w, input).");
  if (schema !== undefined && !(isObject(schema) && isZodSchema(schema)))
    throw invalid("input must be a zod 4 schema, such as z.object({ id: z.string() }).");

  try {
    const described = schema && { schema, jsonSchema: jsonSchemaOf(schema) };
    return Object.freeze({ ...defineAgent({ ...settings, maxConcurrency }), input: described, run });
  } catch (cause) {
    const message = messageOf(cause).replace(`Agent "${options.name}": `, "");
    throw invalid(cause instanceof NonokaError ? message : `its input is bad: ${message}.`, cause);
  }
}

export function isWorkflow(value: unknown): value is Workflow {
  return isObject(value) && typeof value.run === "function" && Array.isArray(value.models);
}
