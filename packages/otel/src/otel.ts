import type { Hooks, Middleware, RunInfo } from "@nonoka/core";
import { type MeterProvider, metrics, type TracerProvider, trace } from "@opentelemetry/api";
import { createMetrics, type Metrics } from "./metrics.js";
import { traceModelCall } from "./model-span.js";
import { RunSpans } from "./run-spans.js";
import { isWorkflowRecord, type WorkflowRecord } from "./workflow-records.js";

export interface OtelOptions {
  /** The global one by default. */
  tracerProvider?: TracerProvider | undefined;
  /** The global one by default. */
  meterProvider?: MeterProvider | undefined;
  /** Puts prompts, replies, tool arguments, results, and workflows' inputs and events on spans, with credentials redacted. Off by default. */
  captureContent?: boolean | undefined;
  /** Without `captureContent`, still exports the messages of errors that quote no call and no model. Off by default. */
  captureErrors?: boolean | undefined;
}

const SCOPE = "@nonoka/otel";

/**
 * Reports runs as spans and metrics, by the GenAI semantic conventions. Your program sets up the OpenTelemetry SDK.
 *
 * @example
 * ```ts
 * import { otel } from "@nonoka/otel";
 * import { memoryStore, Runner } from "@nonoka/runtime";
 *
 * const runner = new Runner({ checkpoint: memoryStore(), observability: { instruments: [otel()] } });
 * ```
 */
export function otel(options: OtelOptions = {}): { hooks: Hooks; middleware: Middleware } {
  const { tracerProvider = trace, meterProvider, captureContent, captureErrors } = options;
  const currentMetrics = metricsOf(meterProvider);
  // A run and its sub-agents share one signal, which no other run has, not even one that takes the session over.
  const runs = new WeakMap<AbortSignal, Map<string, RunSpans>>();
  const find = ({ signal, path }: Pick<RunInfo, "signal" | "path">): RunSpans | undefined =>
    runs.get(signal)?.get(path.join("/"));

  // The first commit of a run comes before its span.
  const early = new WeakMap<AbortSignal, WorkflowRecord[]>();

  const hooks: Hooks = {
    onSessionStart(event, run) {
      const { signal, path } = run;
      const telemetry = {
        tracer: tracerProvider.getTracer(SCOPE),
        metrics: currentMetrics(),
        captureContent: captureContent === true,
        captureErrors: captureErrors === true,
      };
      const parent = path.length > 0 ? find({ signal, path: path.slice(0, -1) }) : undefined;
      const family = runs.get(signal) ?? new Map<string, RunSpans>();
      runs.set(signal, family.set(path.join("/"), new RunSpans(telemetry, run, event, parent)));
      for (const record of early.get(signal)?.splice(0) ?? []) find(run)?.note(record);
    },
    onEvent(event, { signal }) {
      if (!isWorkflowRecord(event)) return;
      const root = find({ signal, path: [] });
      if (root) root.note(event);
      else if (!early.get(signal)?.push(event)) early.set(signal, [event]);
    },
    onSessionEnd(event, run) {
      find(run)?.end(event);
      if (run.path.length === 0) runs.delete(run.signal);
      else runs.get(run.signal)?.delete(run.path.join("/"));
    },
    onLlmUsage: (spend, run) => find(run)?.charge(spend),
    onToolEnd: (call, run) => find(run)?.tools.finish(call),
    onPlanStepStart: (event, run) => find(run)?.startStep(event),
    onPlanStepEnd: (event, run) => find(run)?.endStep(event),
  };
  const middleware: Middleware = {
    turn: (input, next) => find(input)?.traceTurn(input, next) ?? next(),
    tool: (input, next) => find(input)?.tools.traceAttempt(input, next) ?? next(),
    model(input, next) {
      const run = find(input);
      return run ? traceModelCall(run, input, next) : next();
    },
  };
  return { hooks, middleware };
}

/** A meter taken from the global API stays a no-op if the SDK starts later, so the provider is looked up per run. */
function metricsOf(given: MeterProvider | undefined): () => Metrics {
  let last: { provider: MeterProvider; metrics: Metrics } | undefined;
  return () => {
    const provider = given ?? metrics.getMeterProvider();
    if (last?.provider !== provider) last = { provider, metrics: createMetrics(provider.getMeter(SCOPE)) };
    return last.metrics;
  };
}
