import { type HookEvents, NonokaError, type RunInfo, type Spend, type TurnInput } from "@nonoka/core";
import { addSpend, emptyUsage } from "@nonoka/core/internal";
import { modelLabels, usageAttributes } from "./attributes.js";
import { type Ending, endingOf, failureOf } from "./failure.js";
import { Operation, type OperationOptions, type Telemetry } from "./operation.js";
import { ToolSpans } from "./tool-spans.js";
import { noteRecord, type WorkflowRecord } from "./workflow-records.js";

/** The spans of one agent's run, for as long as this process drives it. */
export class RunSpans {
  readonly telemetry: Telemetry;
  readonly tools: ToolSpans = new ToolSpans(this);
  #info: RunInfo;
  readonly #parent: RunSpans | undefined;
  readonly #run: Operation;
  readonly #steps = new Map<string, Operation>();
  /** Only what was spent under this span, so that the spans of a resumed run add up to its total. */
  readonly #usage = emptyUsage();
  #turn: Operation | undefined;

  constructor(telemetry: Telemetry, info: RunInfo, start: HookEvents["onSessionStart"], parent: RunSpans | undefined) {
    this.telemetry = telemetry;
    this.#info = info;
    this.#parent = parent;
    const isWorkflow = start.paradigm === "plan" || start.paradigm === "workflow";
    const operation = isWorkflow ? "invoke_workflow" : "invoke_agent";
    this.#run = this.#open(parent?.tools.spanOf(info.path.at(-1)), {
      name: `${operation} ${info.agent}`,
      attributes: {
        "gen_ai.workflow.name": isWorkflow ? info.agent : undefined,
        "nonoka.run.paradigm": start.paradigm,
        "nonoka.run.resumed": start.resumed,
      },
      timed: {
        histogram: telemetry.metrics.runDuration,
        labels: { "gen_ai.operation.name": operation, "gen_ai.agent.name": info.agent },
      },
    });
  }

  /** Starts a span under `parent`, or else under the turn that is being taken. */
  start(options: OperationOptions, parent?: Operation): Operation {
    return this.#open(parent ?? this.#turn ?? this.#run, options);
  }

  async traceTurn({ turn: number, ...info }: TurnInput, next: () => Promise<void>): Promise<void> {
    // After a handoff, the turns and their cost are another agent's.
    this.#info = info;
    const turn = this.start({ name: "turn", attributes: { "nonoka.turn": number } });
    this.#turn = turn;
    try {
      await turn.within(next);
      turn.end("ok");
    } catch (error) {
      turn.end(endingOf(error, this.#info.signal));
      throw error;
    } finally {
      this.#turn = undefined;
    }
  }

  startStep({ step, tool }: HookEvents["onPlanStepStart"]): Operation {
    const span = this.start({ name: `plan_step ${tool}`, attributes: { "nonoka.step.id": step } });
    this.#steps.set(step, span);
    return span;
  }

  stepSpan(step: string | undefined): Operation | undefined {
    return step === undefined ? undefined : this.#steps.get(step);
  }

  endStep(event: HookEvents["onPlanStepEnd"]): void {
    // A skipped step never started.
    const span = this.stepSpan(event.step) ?? this.startStep(event);
    this.#steps.delete(event.step);
    span.end(event.status === "failed" ? { type: "step_failed" } : "ok", { "nonoka.step.status": event.status });
  }

  note(record: WorkflowRecord): void {
    if (this.#run.span.isRecording()) noteRecord(this.#run.span, record, this.telemetry.captureContent);
  }

  charge(spend: Spend): void {
    for (let run: RunSpans | undefined = this; run; run = run.#parent) addSpend(run.#usage, spend);
    if (!spend.usage) return;
    const { tokens, cost } = this.telemetry.metrics;
    const labels = { ...modelLabels(spend.model), "gen_ai.agent.name": this.#info.agent };
    tokens.record(spend.usage.inputTokens, { ...labels, "gen_ai.token.type": "input" });
    tokens.record(spend.usage.outputTokens, { ...labels, "gen_ai.token.type": "output" });
    if (spend.costUsd !== undefined) cost.add(spend.costUsd, labels);
  }

  end(event: HookEvents["onSessionEnd"]): void {
    const usage = this.#usage;
    this.#run.end(runEnding(event, this.telemetry), {
      ...usageAttributes(usage.modelCalls > usage.unknownCalls ? usage : undefined),
      "nonoka.usage.cost_usd": usage.costUsd ?? undefined,
      "nonoka.run.status": event.status,
      "nonoka.run.termination": event.termination?.reason,
    });
  }

  #open(parent: Operation | undefined, options: OperationOptions): Operation {
    const { sessionId, agent } = this.#info;
    const attributes = { "gen_ai.conversation.id": sessionId, "gen_ai.agent.name": agent, ...options.attributes };
    return new Operation(this.telemetry, parent, { ...options, attributes });
  }
}

function runEnding({ status, termination, error }: HookEvents["onSessionEnd"], { captureContent }: Telemetry): Ending {
  const wasClosed = error instanceof NonokaError && error.code === "runner_closed";
  if (error !== undefined && !wasClosed) return failureOf(error);
  // After what a workflow's body threw, its message quotes the results of the undos that failed.
  const message = captureContent ? termination?.message : termination?.message.split(/\n".*" was not undone: /, 1)[0];
  if (status === "failed") return { type: termination?.reason ?? "error", message };
  return status === "completed" ? "ok" : "stopped";
}
