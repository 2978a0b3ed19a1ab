import type { FinishedCall, ToolCallInput } from "@nonoka/core";
import { safeJson, safeText } from "./content.js";
import { type Ending, endingOf } from "./failure.js";
import type { Operation } from "./operation.js";
import type { RunSpans } from "./run-spans.js";

const MAX_NAME_CHARACTERS = 64;
/** A workflow's waits are recorded as calls, and a cancel closes them as such, but no tool is behind them. */
const WAITS = ["w.sleep", "w.waitFor"];

/** One span for each attempt at a tool, and one for a call that ends with no attempt in this process. */
export class ToolSpans {
  readonly #run: RunSpans;
  /** The latest attempt of each unfinished call. */
  readonly #attempts = new Map<string, Operation>();

  constructor(run: RunSpans) {
    this.#run = run;
  }

  spanOf(callId: string | undefined): Operation | undefined {
    return callId === undefined ? undefined : this.#attempts.get(callId);
  }

  /** An attempt that returns stays open until `finish`, which knows the result as it was journaled. */
  async traceAttempt({ call, attempt, signal }: ToolCallInput, next: () => Promise<unknown>): Promise<unknown> {
    const span = this.#start(call, attempt);
    this.#attempts.set(call.id, span);
    try {
      return await span.within(next);
    } catch (error) {
      span.end(endingOf(error, signal));
      throw error;
    }
  }

  finish(call: FinishedCall): void {
    if (WAITS.includes(call.tool)) return;
    const span = this.spanOf(call.id) ?? this.#start(call, undefined);
    this.#attempts.delete(call.id);
    if (this.#wantsContent(span)) span.span.setAttribute("gen_ai.tool.call.result", safeJson(call.result));
    span.end(callEnding(call), { "nonoka.tool.status": call.status, "process.exit.code": call.receipt?.exitCode });
  }

  #start(call: { id: string; tool: string; args: unknown; step?: string }, attempt: number | undefined): Operation {
    const run = this.#run;
    // The name of a tool that never ran may be anything that a model wrote, so it labels no metric.
    const name = attempt ? call.tool : safeText(call.tool, MAX_NAME_CHARACTERS);
    const labels = { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name };
    // A call made by a tool has its caller's id, a dot and a number.
    const caller = /^(.+)\.\d+$/.exec(call.id)?.[1];
    const span = run.start(
      {
        name: `execute_tool ${name}`,
        attributes: {
          ...labels,
          "gen_ai.tool.type": "function",
          "gen_ai.tool.call.id": call.id,
          "nonoka.tool.attempt": attempt,
          "nonoka.step.id": call.step && safeText(call.step),
        },
        timed: attempt ? { histogram: run.telemetry.metrics.toolDuration, labels } : undefined,
      },
      this.spanOf(caller) ?? run.stepSpan(call.step),
    );
    if (this.#wantsContent(span)) span.span.setAttribute("gen_ai.tool.call.arguments", safeJson(call.args));
    return span;
  }

  #wantsContent({ span }: Operation): boolean {
    return this.#run.telemetry.captureContent && span.isRecording();
  }
}

/** What a failed call gave is content, so it is not the span's message. A refusal to run it is no failure. */
function callEnding({ status }: FinishedCall): Ending {
  if (status === "error") return { type: "tool_error" };
  return status === "unknown" ? { type: "outcome_unknown" } : "ok";
}
