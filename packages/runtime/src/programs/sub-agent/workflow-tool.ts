import { type Capability, NonokaError, type Tool, tool, type Workflow } from "@nonoka/core";
import {
  ANY_ARGUMENTS,
  BACKGROUND_AGENT,
  hasConversation,
  isWorkflow,
  SUB_AGENT,
  toolsOf,
} from "@nonoka/core/internal";
import { runsAlone, SCOPED_RUN, type ScopedRun } from "../../calls/prepared-call.js";
import { assertKnownOptions } from "../../control/options.js";
import { digest } from "../../journal/digest.js";
import { startChild } from "../workflow/start-child.js";
import { type AgentToolOptions, toolNameOf } from "./agent-tool.js";

export interface WorkflowToolOptions extends AgentToolOptions {
  /** The workflow gets a session of its own, and a worker runs it. Its result arrives later, as a message. */
  background?: boolean;
}

/** What the model is told at once. */
export interface BackgroundStart {
  sessionId: string;
  status: "started";
  note: string;
}

// biome-ignore lint/suspicious/noConfusingVoidType: the input of a workflow that takes none
type ArgsOf<Input> = [Input] extends [void] ? Record<string, never> : Input;

/**
 * Makes a tool of a workflow, for an agent, a plan or another workflow. It runs in the caller's session, which waits
 * when it does. With `background`, it gets a session of its own, and its result arrives later as a message. After a
 * crash it is entered again, so it is never itself in doubt.
 *
 * @example
 * ```ts
 * defineAgent({ name: "clerk", model: "openai/gpt-5", tools: [workflowTool(chase, { background: true })] });
 * ```
 */
export function workflowTool<Input, Deps>(
  flow: Workflow<Input, unknown, Deps>,
  options: WorkflowToolOptions & { background: true },
): Tool<ArgsOf<Input>, BackgroundStart, Deps>;
export function workflowTool<Input, Result, Deps>(
  flow: Workflow<Input, Result, Deps>,
  options?: WorkflowToolOptions & { background?: false },
): Tool<ArgsOf<Input>, Result, Deps>;
export function workflowTool<Input, Deps>(
  flow: Workflow<Input, unknown, Deps>,
  options: WorkflowToolOptions,
): Tool<ArgsOf<Input>, unknown, Deps>;
export function workflowTool(flow: Workflow<unknown, unknown, never>, options: WorkflowToolOptions = {}): Tool {
  if (!isWorkflow(flow)) throw new NonokaError("invalid_workflow", "workflowTool takes a workflow from workflow().");
  assertKnownOptions("workflowTool", options, ["name", "description", "needsApproval", "background"]);
  const { background, needsApproval } = options;
  const declared = tool({
    name: options.name ?? toolNameOf(flow),
    description: options.description ?? flow.description ?? `Run the ${flow.name} workflow.`,
    parameters: flow.input?.schema ?? ANY_ARGUMENTS,
    execution: background
      ? { idempotent: true }
      : { exclusive: [...toolsOf(flow).values()].some((each) => runsAlone(each as Capability)) },
    needsApproval,
    run() {
      throw new Error(`Workflow "${flow.name}" can only be run by a Runner.`);
    },
  });
  const inputSchema = flow.input ? declared.inputSchema : { type: "object", properties: {} };
  return Object.freeze({
    ...declared,
    inputSchema,
    ...(background ? { [SCOPED_RUN]: startIn(flow), [BACKGROUND_AGENT]: flow } : { [SUB_AGENT]: flow }),
  });
}

/** The session's id comes from the call's key, so neither a retry nor a repeat starts a second one. */
function startIn(flow: Workflow): ScopedRun {
  return async ({ idempotencyKey: requestId }, scope, { call, text }): Promise<BackgroundStart> => {
    const { id, nonce, root } = scope.journal.session;
    const sessionId = `${toolNameOf(flow)}-${digest(requestId)}`;
    const hasModel = hasConversation(root.run.paradigm);
    const replyTo = hasModel ? { sessionId: id, nonce, callId: call.id, tool: call.tool } : undefined;
    await startChild(scope, { flow, input: flow.input && JSON.parse(text), sessionId, requestId, replyTo });
    const note = `It goes on in the background.${replyTo ? " Its result will arrive as a message." : ""}`;
    return { sessionId, status: "started", note };
  };
}
