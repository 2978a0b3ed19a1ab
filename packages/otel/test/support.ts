import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { type OtelOptions, otel } from "@nonoka/otel";
import { memoryStore, Runner, type RunnerOptions } from "@nonoka/runtime";
import { type Script, scriptedModel } from "@nonoka/testing";
import { OTLPMetricExporter } from "@opentelemetry/exporter-metrics-otlp-http";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { MeterProvider, PeriodicExportingMetricReader } from "@opentelemetry/sdk-metrics";
import { BatchSpanProcessor, NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import { expect, onTestFinished } from "vitest";

export interface ReceivedSpan {
  name: string;
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  kind: number;
  status: { code: number; message?: string };
  attributes: Record<string, unknown>;
}

/** An OTLP/HTTP receiver on loopback. One that hangs takes requests and never answers. */
export async function startReceiver({ hangs = false } = {}) {
  const bodies: string[] = [];
  const server = createServer(async (request, response) => {
    bodies.push(await text(request));
    if (!hangs) response.end("{}");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(stop);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, bodies, stop };
}

/** The real SDK, exporting to a receiver of its own. Each `boot` stands for a process, and they share one store. */
export async function setUp(script: Script, options: OtelOptions = {}) {
  const { url, bodies } = await startReceiver();
  const open = new Set();
  const tracerProvider = new NodeTracerProvider({
    spanProcessors: [
      new BatchSpanProcessor(new OTLPTraceExporter({ url: `${url}/v1/traces` })),
      {
        onStart: (span) => void open.add(span),
        onEnd: (span) => void open.delete(span),
        forceFlush: async () => {},
        shutdown: async () => {},
      },
    ],
  });
  const exporter = new OTLPMetricExporter({ url: `${url}/v1/metrics` });
  const meterProvider = new MeterProvider({ readers: [new PeriodicExportingMetricReader({ exporter })] });
  onTestFinished(async () => void (await Promise.all([tracerProvider.shutdown(), meterProvider.shutdown()])));

  const checkpoint = memoryStore();
  const instrument = otel({ tracerProvider, meterProvider, ...options });
  const boot = (more: Partial<RunnerOptions> = {}) =>
    new Runner({
      checkpoint,
      providers: [scriptedModel(script)],
      observability: { instruments: [instrument] },
      ...more,
    });
  const received = (key: string) => bodies.flatMap((body) => JSON.parse(body)[key] ?? []);

  return {
    boot,
    checkpoint,
    runner: boot(),
    tracer: tracerProvider.getTracer("program"),
    bodies,
    /** All that the receiver has, in order of ending. It fails if any span is still open. */
    async spans(): Promise<ReceivedSpan[]> {
      expect([...open].map(({ name }) => name)).toEqual([]);
      await tracerProvider.forceFlush();
      return received("resourceSpans")
        .flatMap(({ scopeSpans }) => scopeSpans.flatMap(({ spans }) => spans))
        .map(withPlainAttributes);
    },
    async points(name: string) {
      await meterProvider.forceFlush();
      const metric = received("resourceMetrics")
        .at(-1)
        .scopeMetrics[0].metrics.find((each) => each.name === name);
      return (metric.histogram ?? metric.sum).dataPoints.map(withPlainAttributes);
    },
  };
}

function withPlainAttributes(item) {
  const plain = (value) => value.arrayValue?.values.map(plain) ?? Object.values(value)[0];
  return { ...item, attributes: Object.fromEntries(item.attributes.map(({ key, value }) => [key, plain(value)])) };
}

/** Span names, indented under their parents, each with its `error.type` if its status is an error. */
export function tree(spans: readonly ReceivedSpan[], parent?: string, indent = ""): string[] {
  return spans
    .filter(({ parentSpanId }) => parentSpanId === parent)
    .flatMap(({ name, spanId, status, attributes }) => [
      `${indent}${name}${status.code === 2 ? ` !${attributes["error.type"]}` : ""}`,
      ...tree(spans, spanId, `${indent}  `),
    ]);
}

export function named(spans: readonly ReceivedSpan[], name: string): ReceivedSpan[] {
  return spans.filter((span) => span.name === name);
}

export function deferred() {
  let resolve = (): void => {};
  const promise = new Promise<void>((given) => {
    resolve = given;
  });
  return { promise, resolve };
}
