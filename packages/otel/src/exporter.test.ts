import { defineAgent, tool } from "@nonoka/core";
import { otel } from "@nonoka/otel";
import { memoryStore, Runner } from "@nonoka/runtime";
import { calls, scriptedModel } from "@nonoka/testing";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { NodeTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-node";
import { expect, it, vi } from "vitest";
import { startReceiver } from "../test/support.js";

/** Exports each span as it ends, which is the worst case. The run's tool lasts until `midway` stops throwing. */
async function runExportingTo(url: string, timeoutMillis: number, midway: (outcomes: number[]) => void) {
  const outcomes: number[] = [];
  const otlp = new OTLPTraceExporter({ url, timeoutMillis });
  const exporter = {
    export: (spans, done) => otlp.export(spans, (outcome) => outcomes.push(outcome.code) && done(outcome)),
    shutdown: () => otlp.shutdown(),
  };
  const tracerProvider = new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
  const wait = tool({ name: "wait", description: "W", run: () => vi.waitFor(() => midway(outcomes), 50_000) });
  const runner = new Runner({
    checkpoint: memoryStore(),
    providers: [scriptedModel([calls("wait"), "Done."])],
    observability: { instruments: [otel({ tracerProvider })] },
  });
  const result = await runner.runReact(defineAgent({ name: "main", model: "scripted/demo", tools: [wait] }), "Go");
  await runner.close();
  return { result, outcomes };
}

it("finishes a run while every export is still hanging", async () => {
  const { url, bodies } = await startReceiver({ hangs: true });
  const { result, outcomes } = await runExportingTo(url, 600_000, () => expect(bodies).not.toEqual([]));
  expect(result).toMatchObject({ status: "completed", data: "Done." });
  expect(bodies[0]).toContain("chat demo");
  expect(outcomes).toEqual([]);
});

it("finishes a run whose exports fail because the receiver is down", async () => {
  const { url, stop } = await startReceiver();
  await stop();
  const { result, outcomes } = await runExportingTo(url, 100, (seen) => expect(seen).not.toEqual([]));
  expect(result).toMatchObject({ status: "completed", data: "Done." });
  expect(outcomes[0]).toBe(1);
});
