import { createHash } from "node:crypto";
import type { Agent, Workflow } from "@nonoka/core";
import { z } from "zod";
import type { Principal } from "../access/callers.js";
import { agentsFor } from "../access/permissions.js";
import { validate } from "../http/input.js";
import type { Api } from "../options.js";
import { chosenId } from "../sessions/schemas.js";
import { cancelRun } from "./cancel.js";
import { CANCEL_TOOL, type Outcome, STATUS_TOOL } from "./outcome.js";
import type { Tool } from "./sdk.js";
import { start } from "./start.js";
import { awaitStatus } from "./status.js";
import type { ToolCall } from "./tool-call.js";
import { workflowArguments } from "./workflow-arguments.js";

export interface ServedTool {
  name: string;
  describe(): Omit<Tool, "name">;
  run(call: ToolCall, args: Record<string, unknown>): Promise<Outcome>;
}

/** Many models fill in every field, and mean none by null or "". */
function optionalId(schema: z.ZodString): z.ZodType<string | undefined> {
  return z.preprocess((id) => (id === null || id === "" ? undefined : id), schema.optional());
}

const requestId = optionalId(z.string().max(255)).describe(
  "Send a fresh, unique id with each new request. To retry after a timeout or a lost connection, send the same id " +
    "and arguments: that gives the first run's result, and does nothing twice.",
);
const ofRequest = z.looseObject({ requestId });
const ofSession = z.strictObject({ sessionId: chosenId.describe("From an earlier result.") });
const ofAgent = z.strictObject({
  prompt: z
    .string()
    // Not a pattern, which a model with constrained decoding would have to match in whole.
    .refine((text) => text.trim() !== "", "It must not be blank")
    .describe("What to ask, or the answer to the agent's question."),
  requestId,
  sessionId: optionalId(chosenId).describe(
    "From an earlier result, to go on with that conversation. Leave it out to start a new one.",
  ),
});

/** No tool takes a decision, an event, a plan or `supersede`. Those are the ways in which a pending call is answered or closed. */
export function toolsFor(api: Api, caller: Principal): ServedTool[] {
  const workflows = caller.kind === "customer" ? [] : [...api.workflows.values()];
  return [...agentsFor(api, caller).map(agentTool), ...workflows.map(workflowTool), statusTool, cancelTool];
}

function agentTool(agent: Agent): ServedTool {
  const { name: title, description = `Ask the ${title} agent.` } = agent;
  return {
    name: toolNameOf(agent),
    describe: () => ({ title, description, inputSchema: inputSchemaOf(ofAgent) }),
    run(call, args) {
      const { prompt, ...given } = validate(ofAgent, args, "call");
      // Reflection may be a guardrail, which is not for a model to leave out.
      return start(call, agent, { prompt, reflective: agent.reflection !== undefined }, given);
    },
  };
}

function workflowTool(workflow: Workflow): ServedTool {
  const { name: title, description = `Run the ${title} workflow.` } = workflow;
  const { schema, inputOf } = workflowArguments(workflow, inputSchemaOf(ofRequest));
  return {
    name: toolNameOf(workflow),
    describe: () => ({ title, description, inputSchema: schema }),
    run(call, args) {
      const { requestId } = validate(ofRequest, args, "call");
      const { requestId: _, ...rest } = args;
      return start(call, workflow, { input: inputOf(rest) }, { requestId });
    },
  };
}

const statusTool: ServedTool = {
  name: STATUS_TOOL,
  describe: () => ({
    description:
      "Say how a session's latest run stands: its answer, or what it waits for. If it is running, wait for it.",
    inputSchema: inputSchemaOf(ofSession),
    annotations: { readOnlyHint: true },
  }),
  run: (call, args) => awaitStatus(call, validate(ofSession, args, "call").sessionId),
};

const cancelTool: ServedTool = {
  name: CANCEL_TOOL,
  describe: () => ({
    description: "Cancel a run that you started, unless it waits for a person. What it has done is not undone.",
    inputSchema: inputSchemaOf(ofSession),
  }),
  async run(call, args) {
    const { sessionId } = validate(ofSession, args, "call");
    await cancelRun(call.api, call.caller, sessionId);
    return awaitStatus(call, sessionId);
  },
};

/**
 * A name that every model vendor accepts. One that has to change gets a digest of the original, as does one that looks
 * as if it had. So no two collide, and a name never depends on what else is served.
 */
function toolNameOf({ name }: Agent): string {
  const isFree = ![STATUS_TOOL, CANCEL_TOOL].includes(name) && !/_[\da-f]{8}$/.test(name);
  if (isFree && /^[\w-]{1,64}$/.test(name)) return name;
  return `${name.replace(/[^\w-]/g, "_").slice(0, 55)}_${createHash("sha256").update(name).digest("hex").slice(0, 8)}`;
}

const inputSchemas = new Map<z.ZodType, Tool["inputSchema"]>();

function inputSchemaOf(schema: z.ZodType): Tool["inputSchema"] {
  const known = inputSchemas.get(schema);
  if (known) return known;
  const { $schema: _, ...made } = z.toJSONSchema(schema);
  inputSchemas.set(schema, made as Tool["inputSchema"]);
  return made as Tool["inputSchema"];
}
