import { type Capability, NonokaError, type RetryPolicy, type RunContext, type ToolCallInfo } from "@nonoka/core";
import { argumentsOf, type Call, idempotencyKeyOf, isOpen, stepOf, subAgentOf } from "@nonoka/core/internal";
import { emit } from "../observe/emit.js";
import { readResultText } from "./evidence.js";
import type { CallScope } from "./scope.js";
import { validateArguments } from "./validation.js";

/** What whoever asks for a call may set in place of the tool's own. */
export interface CallOptions {
  readonly retry?: RetryPolicy | undefined;
  readonly timeoutMs?: number | undefined;
  readonly run?: ScopedRun | undefined;
  /** If the tool throws and may have had its effect, the call is in doubt, and does not merely fail. */
  readonly needsCertainty?: boolean | undefined;
}

/** The code of one of the runtime's own tools, which needs more than a `RunContext`. */
export type ScopedRun = (ctx: RunContext, scope: CallScope, prepared: PreparedCall) => unknown;

/** Under this key, a tool holds the `ScopedRun` that takes the place of its `invoke`. */
export const SCOPED_RUN = Symbol.for("nonoka.scopedRun");

export function invokeTool(scope: CallScope, prepared: PreparedCall, ctx: RunContext): unknown {
  const { tool, args, options } = prepared;
  const run = options?.run ?? (Reflect.get(tool, SCOPED_RUN) as ScopedRun | undefined);
  return run ? run(ctx, scope, prepared) : tool.invoke(args, ctx);
}

/** A call whose arguments are valid, and that hooks and approvals have let through. */
export interface PreparedCall {
  readonly call: Call;
  readonly tool: Capability;
  /** The final arguments, as JSON text and as the tool's schema parsed them. */
  readonly text: string;
  readonly args: unknown;
  readonly options: CallOptions | undefined;
}

export function runsAlone(tool: Capability | undefined): boolean {
  return Boolean(tool?.execution.exclusive || tool?.execution.mutatesWorkspace);
}

export function timeoutOf({ agent }: CallScope, { tool, options }: PreparedCall): number | undefined {
  return options?.timeoutMs ?? tool.timeoutMs ?? agent.defaultTimeoutMs;
}

/** With arguments that nothing has had the chance to change: a tool may write to those that it is given. */
export async function reparsed({ control }: CallScope, prepared: PreparedCall): Promise<PreparedCall> {
  const parsed = await control.until(validateArguments(prepared.tool, prepared.text));
  return "value" in parsed ? { ...prepared, args: parsed.value } : prepared;
}

export function callInfo({ call, tool, text }: PreparedCall): ToolCallInfo {
  const args = argumentsOf({ arguments: text }) as ToolCallInfo["args"];
  const { id } = call;
  return { id, tool: call.tool, args, execution: tool.execution, step: stepOf(call), subAgent: subAgentOf(tool)?.name };
}

type CallTool = (tool: string | Capability, args?: unknown) => Promise<unknown>;

const refuseCalls: CallTool = () =>
  Promise.reject(
    new NonokaError("tool_failed", "callTool works in a tool's run, not in its needsApproval or recover."),
  );

/** With no `callTool`, the context is for a question about the call, which must not itself run tools. */
export function runContext(scope: CallScope, call: Call, callTool = refuseCalls): RunContext {
  const { env, info, journal, control, path } = scope;
  return {
    deps: info.deps,
    sessionId: info.sessionId,
    owner: info.owner,
    tenant: info.tenant,
    agent: info.agent,
    path: info.path,
    memory: info.memory,
    signal: control.signal,
    callId: call.id,
    idempotencyKey: idempotencyKeyOf(journal.session, call),
    progress(message, data) {
      if (isOpen(call)) emit(scope, { type: "tool_progress", path, callId: call.id, tool: call.tool, message, data });
    },
    callTool: callTool as RunContext["callTool"],
    readResult: (callId) => readResultText(env.reads, info.sessionId, callId),
  };
}
