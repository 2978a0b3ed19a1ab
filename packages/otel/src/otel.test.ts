import { defineAgent, externalTool, NonokaError, plan, receipt, ref, TransientError, tool } from "@nonoka/core";
import { otel } from "@nonoka/otel";
import { agentTool } from "@nonoka/runtime";
import { byTurn, calls, fails, says } from "@nonoka/testing";
import { context, metrics, propagation, trace } from "@opentelemetry/api";
import { MeterProvider, MetricReader } from "@opentelemetry/sdk-metrics";
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-node";
import { afterEach, beforeEach, describe, expect, it } from "vitest";
import { deferred, named, setUp, tree } from "../test/support.js";

beforeEach(() => new NodeTracerProvider().register());
afterEach(() => {
  for (const api of [context, metrics, propagation, trace]) api.disable();
});

const base = { name: "main", model: "scripted/big", defaultRetry: { initialDelayMs: 1 } };
const reads = (name, run = () => "ok", more = {}) =>
  tool({ name, description: "Read.", execution: { readOnly: true }, run, ...more });
const never = () => new Promise<never>(() => {});
const using = (reply, inputTokens, outputTokens) => ({ ...reply, usage: { inputTokens, outputTokens } });

describe("a run with a child and a pause", () => {
  const refund = tool({ name: "refund", description: "PRIVATE", needsApproval: true, run: () => "PRIVATE result" });
  const billing = defineAgent({ name: "billing", model: "scripted/small", tools: [refund] });
  const agent = defineAgent({ ...base, systemPrompt: "PRIVATE system", tools: [agentTool(billing)] });
  const scripts = {
    big: byTurn([using(calls("billing", { task: "PRIVATE task" }), 100, 10), using(says("PRIVATE end"), 200, 20)]),
    small: byTurn([using(calls("refund", { why: "PRIVATE" }), 30, 3), using(says("PRIVATE report"), 40, 4)]),
  };

  async function play() {
    const world = await setUp((request) => scripts[request.model](request));
    const prices = { "scripted/big": { input: 1e6, output: 0 } };
    const { sessionId, pending } = await world.boot({ prices }).runReact(agent, "PRIVATE prompt");
    const decisions = { [pending[0].id]: { type: "approve" } };
    const result = await world.boot({ prices }).resume(agent, sessionId, { decisions });
    return { ...world, result, all: await world.spans() };
  }

  it("gives one tree up to the pause and one after it, both tied to the session", async () => {
    const { all, result } = await play();
    expect(tree(all)).toEqual([
      "invoke_agent main",
      "  turn",
      "    chat big",
      "    execute_tool billing",
      "      invoke_agent billing",
      "        turn",
      "          chat small",
      "invoke_agent main",
      "  turn",
      "    execute_tool billing",
      "      invoke_agent billing",
      "        turn",
      "          execute_tool refund",
      "        turn",
      "          chat small",
      "  turn",
      "    chat big",
    ]);
    expect(new Set(all.map(({ attributes }) => attributes["gen_ai.conversation.id"]))).toEqual(
      new Set([result.sessionId]),
    );
    expect(named(all, "invoke_agent main").map(({ attributes }) => attributes)).toMatchObject([
      { "nonoka.run.status": "paused", "nonoka.run.resumed": false },
      { "nonoka.run.status": "completed", "nonoka.run.resumed": true },
    ]);
  });

  it("counts each token once", async () => {
    const { all, result, points } = await play();
    const tokens = (name) =>
      named(all, name).map(({ attributes: a }) => [a["gen_ai.usage.input_tokens"], a["gen_ai.usage.output_tokens"]]);
    expect(tokens("chat small").flat()).toEqual([30, 3, 40, 4]);
    expect(tokens("invoke_agent main").flat()).toEqual([130, 13, 240, 24]);
    expect(result.usage).toMatchObject({ inputTokens: 370, outputTokens: 37, costUsd: 300 });
    expect(named(all, "chat big")[0]).toMatchObject({
      kind: 3,
      attributes: { "gen_ai.provider.name": "scripted", "gen_ai.response.finish_reasons": ["tool_calls"] },
    });

    const sums = (await points("gen_ai.client.token.usage")).map(
      ({ attributes, sum }) => `${attributes["gen_ai.request.model"]} ${attributes["gen_ai.token.type"]} ${sum}`,
    );
    expect(sums).toEqual(["big input 300", "big output 30", "small input 70", "small output 7"]);
    expect(await points("nonoka.cost")).toMatchObject([{ asDouble: 300 }]);
    const count = async (name) => (await points(name)).reduce((sum, point) => sum + point.count, 0);
    expect(await count("gen_ai.client.operation.duration")).toBe(4);
    expect(await count("gen_ai.execute_tool.duration")).toBe(3);
    expect(await count("gen_ai.invoke_agent.duration")).toBe(4);
  });

  it("exports no content by default", async () => {
    const { bodies, points } = await play();
    await points("nonoka.cost");
    expect(bodies.join()).toContain("execute_tool refund");
    expect(bodies.join()).not.toContain("PRIVATE");
  });
});

describe("parents", () => {
  it("nests a run under its caller, and what a tool or a provider does under its own span", async () => {
    const within = (name, work) => tracer.startActiveSpan(name, (span) => work().finally(() => span.end()));
    const outer = reads("outer", (_, ctx) => within("query", () => ctx.callTool("inner")));
    const { runner, tracer, spans } = await setUp([calls("outer"), () => within("POST", async () => "Done.")]);
    const agent = defineAgent({ ...base, tools: [outer, reads("inner")] });

    await within("request", () => runner.runReactStream(agent, "Go").result);

    expect(tree(await spans())).toEqual([
      "request",
      "  invoke_agent main",
      "    turn",
      "      chat big",
      "      execute_tool outer",
      "        query",
      "          execute_tool inner",
      "    turn",
      "      chat big",
      "        POST",
    ]);
  });

  it("puts a call that an extension makes after a batch between the turns", async () => {
    const audit = { name: "audit", afterToolBatch: async (ctx) => void (await ctx.callTool("check")) };
    const { runner, spans } = await setUp([calls("get"), "Done."]);

    await runner.runReact(defineAgent({ ...base, tools: [reads("get"), reads("check")], extensions: [audit] }), "Go");

    expect(tree(await spans())).toEqual([
      "invoke_agent main",
      "  turn",
      "    chat big",
      "    execute_tool get",
      "  execute_tool check",
      "  turn",
      "    chat big",
    ]);
  });

  it.each([true, false])("keeps parallel children and sessions apart (context manager: %s)", async (managed) => {
    if (!managed) context.disable();
    const together = deferred();
    let arrived = 0;
    const meet = reads("meet", () => (++arrived === 4 ? together.resolve() : together.promise));
    const children = ["left", "right"].map((name) => defineAgent({ name, model: `scripted/${name}`, tools: [meet] }));
    const agent = defineAgent({ ...base, tools: children.map((child) => agentTool(child)) });
    const delegate = calls(["left", { task: "L" }], ["right", { task: "R" }]);
    const { runner, spans } = await setUp(byTurn([({ model }) => (model === "big" ? delegate : calls("meet")), "Ok"]));

    await Promise.all(["a", "b"].map((sessionId) => runner.runReact(agent, "Go", { sessionId })));

    const all = await spans();
    const byId = new Map(all.map((span) => [span.spanId, span]));
    const label = ({ name, attributes }) => `${attributes["gen_ai.conversation.id"]}:${name.split(" ").at(-1)}`;
    const lineage = (span) => (span ? [...lineage(byId.get(span.parentSpanId)), label(span)] : []);
    expect(
      named(all, "execute_tool meet")
        .map((span) => lineage(span).join(" "))
        .sort(),
    ).toEqual([
      "a:main a:turn a:left a:left a:turn a:meet",
      "a:main a:turn a:right a:right a:turn a:meet",
      "b:main b:turn b:left b:left b:turn b:meet",
      "b:main b:turn b:right b:right b:turn b:meet",
    ]);
    expect(new Set(all.map(({ traceId }) => traceId)).size).toBe(2);
  });

  it("gives each plan step a span, whether it passes, fails, is skipped or waits", async () => {
    const tools = [reads("get"), reads("bad", () => Promise.reject(new RangeError("No."))), reads("use")];
    const ask = externalTool({ name: "ask", description: "Ask." });
    const built = plan("Go")
      .step("a", tools[0], {})
      .step("b", tools[1], {}, { onError: "skip", dependsOn: ["a"] })
      .step("c", tools[2], { from: ref("b") })
      .build();
    const { runner, spans } = await setUp([]);
    const agent = defineAgent({ name: "job", tools: [...tools, ask] });

    await runner.runPlan(agent, built);
    await runner.runPlan(agent, plan("Wait").step("d", ask, {}).build());

    const all = await spans();
    expect(tree(all)).toEqual([
      "invoke_workflow job",
      "  plan_step get",
      "    execute_tool get",
      "  plan_step bad !step_failed",
      "    execute_tool bad !RangeError",
      "  plan_step use",
      "invoke_workflow job",
      "  plan_step ask",
    ]);
    expect(named(all, "plan_step use")[0]?.attributes["nonoka.step.status"]).toBe("skipped");
  });
});

describe("endings", () => {
  it("shows each failed attempt, and calls that never ran", async () => {
    let tries = 0;
    const tools = [
      reads("flaky", () => (tries++ === 0 ? Promise.reject(new TransientError("Busy.")) : "ok")),
      reads("test", () => receipt({ failed: true, exitCode: 1 })),
      reads("fetch", () => AbortSignal.abort().throwIfAborted()),
      reads("slow", never, { timeoutMs: 5, retry: { maxRetries: 0 } }),
    ];
    const batch = calls(["flaky"], ["test"], ["fetch"], ["slow"], ["invented"]);
    const { runner, spans } = await setUp([fails("Slow down.", "rate_limit"), batch]);

    await runner.runReact(defineAgent({ ...base, tools, maxConcurrency: 1, maxTurns: 1 }), "Go");

    expect(tree(await spans()).sort()).toEqual([
      "    chat big",
      "    chat big !rate_limit",
      "    execute_tool fetch !AbortError",
      "    execute_tool flaky",
      "    execute_tool flaky !transient",
      "    execute_tool invented !tool_error",
      "    execute_tool slow !outcome_unknown",
      "    execute_tool test !tool_error",
      "  turn",
      "  turn",
      "invoke_agent main !max_turns",
    ]);
  });

  it("ends the span of a model that ignores its timeout, and makes up no usage", async () => {
    const { runner, spans } = await setUp(never);
    await runner.runReact(defineAgent({ ...base, runtimeLimits: { modelTimeoutMs: 20 } }), "Go");
    const all = await spans();
    expect(tree(all)).toEqual(["invoke_agent main !model_timeout", "  turn", "    chat big !timeout"]);
    expect(JSON.stringify(all)).not.toContain("gen_ai.usage");
  });

  it.each(["model", "tool"])("does not take a cancel during a %s call for a failure", async (during) => {
    const stop = new AbortController();
    const hang = () => stop.abort() ?? never();
    const { runner, spans } = await setUp([during === "model" ? hang : calls("hang")]);
    await runner.runReact(defineAgent({ ...base, tools: [reads("hang", hang)] }), "Go", { signal: stop.signal });
    const all = await spans();
    expect(tree(all).join()).not.toContain("!");
    expect(all.at(-3)?.attributes["nonoka.stopped"]).toBe(true);
    expect(all.at(-1)?.attributes["nonoka.run.status"]).toBe("cancelled");
  });

  it("leaves no span open, wherever the store fails", async () => {
    const child = defineAgent({ name: "child", model: "scripted/small", tools: [reads("get")] });
    const agent = defineAgent({ ...base, tools: [agentTool(child)] });
    const script = byTurn([({ model }) => (model === "big" ? calls("child", { task: "Go" }) : calls("get")), "Ok"]);
    const { boot, checkpoint, spans } = await setUp(script);
    let lost = 0;
    for (let isDone = false; !isDone; ) {
      let left = lost + 1;
      const down = new NonokaError("store_unavailable", "Down.");
      const append = (...args) => (left-- > 0 ? checkpoint.append(...args) : Promise.reject(down));
      const failing = new Proxy(checkpoint, {
        get: (store, key) => (key === "append" ? append : (store[key]?.bind?.(store) ?? store[key])),
      });
      isDone = await boot({ checkpoint: failing, writeRetryMs: 0 })
        .runReact(agent, "Go")
        .then(Boolean, () => !++lost);
    }
    expect(lost).toBeGreaterThan(2);
    expect(tree(await spans()).filter((line) => line.startsWith("invoke"))).toEqual([
      ...Array(lost).fill("invoke_agent main !store_unavailable"),
      "invoke_agent main",
    ]);
  });
});

it("reports to global providers that are registered after it was made", async () => {
  trace.disable();
  const { boot } = await setUp(() => "Hi.");
  const runner = boot({ observability: { instruments: [otel()] } });
  expect((await runner.runReact(defineAgent(base), "Before")).status).toBe("completed");

  const exporter = new InMemorySpanExporter();
  const reader = new (class extends MetricReader {
    async onShutdown() {}
    async onForceFlush() {}
  })();
  trace.setGlobalTracerProvider(new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }));
  metrics.setGlobalMeterProvider(new MeterProvider({ readers: [reader] }));
  await runner.runReact(defineAgent(base), "After");

  expect(exporter.getFinishedSpans().map(({ name }) => name)).toEqual(["chat big", "turn", "invoke_agent main"]);
  expect((await reader.collect()).resourceMetrics.scopeMetrics[0]?.metrics).toHaveLength(3);
});
