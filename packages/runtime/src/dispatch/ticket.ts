import { type Capability, NonokaError, type RunContext, type ToolCallInfo } from "@nonoka/core";
import { argumentsOf, type Call, idempotencyKeyOf } from "@nonoka/core/internal";
import { isAgentTool } from "../agents/agent-tool.js";
import { readResultText } from "../journal/evidence.js";
import { emit } from "../run/emit.js";
import type { Scope } from "../run/scope.js";
import type { Caller } from "./caller.js";
import { validateArguments } from "./validation.js";

/** A call that has passed the gate. */
export interface Ticket {
  readonly call: Call;
  readonly tool: Capability;
  /** The final arguments, as JSON text and as the tool's schema parsed them. */
  readonly text: string;
  readonly args: unknown;
}

/** With arguments that nothing has had the chance to change: a tool may write to those that it is given. */
export async function reparsed({ control }: Scope, ticket: Ticket): Promise<Ticket> {
  const parsed = await control.until(validateArguments(ticket.tool, ticket.text));
  return "value" in parsed ? { ...ticket, args: parsed.value } : ticket;
}

export function callInfo({ call, tool, text }: Omit<Ticket, "args">): ToolCallInfo {
  const args = argumentsOf({ arguments: text }) as ToolCallInfo["args"];
  return {
    id: call.id,
    tool: call.tool,
    args,
    execution: tool.execution,
    step: call.step,
    subAgent: isAgentTool(tool) ? tool.agent.name : undefined,
  };
}

/** With no `caller`, the context is for a question about the call, which must not itself run tools. */
export function runContext(scope: Scope, call: Call, caller?: Caller): RunContext {
  const { env, info, journal, control, path } = scope;
  const callTool = (tool: string | Capability, args: unknown): Promise<never> =>
    (caller?.call(tool, args) as Promise<never> | undefined) ??
    Promise.reject(
      new NonokaError("tool_failed", "callTool works in a tool's run, not in its needsApproval or recover."),
    );
  return {
    deps: info.deps,
    sessionId: info.sessionId,
    owner: info.owner,
    agent: info.agent,
    path: info.path,
    memory: info.memory,
    signal: control.signal,
    callId: call.id,
    idempotencyKey: idempotencyKeyOf(journal.session, call),
    progress(message, data) {
      if (!call.result) emit(scope, { type: "tool_progress", path, callId: call.id, tool: call.tool, message, data });
    },
    callTool,
    readResult: (callId) => readResultText(env.store, info.sessionId, callId),
  };
}
