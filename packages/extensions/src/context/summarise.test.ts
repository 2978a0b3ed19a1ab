import { defineAgent, type ModelRequest, textOf, tool } from "@nonoka/core";
import { findHistoryFault } from "@nonoka/core/internal";
import { summarise } from "@nonoka/extensions";
import { calls, crashTest, fails, type ScriptFunction, says, scriptedModel } from "@nonoka/testing";
import fc from "fast-check";
import { expect, it } from "vitest";
import { allText, base, lastNumber, lastText, setUp } from "../../test/support.js";

/** Notes every fact that it is shown, in the transcript or in the earlier summary. */
const noteFacts: ScriptFunction = (request) => [...new Set(lastText(request).match(/fact-\d+\./g))].join(" ");

function world({ steps = 30, limit = 3000, filler = (_: number) => "x".repeat(600), notes = noteFacts, ...settings }) {
  const look = tool({
    name: "look",
    description: "Look.",
    execution: { readOnly: true },
    run: ({ n }) => `fact-${n}. ${filler(Number(n))}`,
  });
  const model = scriptedModel((request) => {
    const n = lastNumber(request) + 1;
    return n <= steps ? calls("look", { n }) : `${new Set(allText(request).match(/fact-\d+\./g)).size} facts`;
  });
  const summariser = scriptedModel(notes, { name: "small" });
  const agent = defineAgent({
    ...base,
    tools: [look],
    maxTurns: null,
    maxSteps: null,
    runtimeLimits: { maxContextTokens: limit },
    contextStrategy: summarise({ model: "small/demo", instructions: "Keep facts." }),
    ...settings,
  });
  const providers = [model, summariser];
  const run = (options = {}) => setUp([], { providers }).runner.runReact(agent, "Collect facts", options);
  return { agent, model, summariser, providers, run };
}

const summariesIn = (request?: ModelRequest) => request?.messages.filter(({ metadata }) => metadata?.summary);
const bytesOf = (request: ModelRequest) => Buffer.byteLength(`${request.system ?? ""}${allText(request)}`);

it("carries what was dropped through every compaction, in one summary, and counts the spend", async () => {
  const { run, model, summariser } = world({ steps: 40 });
  const result = await run();

  expect(result).toMatchObject({ status: "completed", data: "40 facts" });
  expect(summariser.requests.length).toBeGreaterThan(2);
  expect(summariser.requests[0]?.system).toContain("Keep facts.");
  expect(result.usage.modelCalls).toBe(41 + summariser.requests.length);
  const last = model.requests.at(-1);
  expect(summariesIn(last)).toHaveLength(1);
  expect(last?.messages.slice(0, 2).map(textOf)).toEqual(["Collect facts", expect.stringContaining("fact-1.")]);
});

it.each<[string, ScriptFunction]>([
  ["fails", () => fails("Down.")],
  ["is cut off", () => ({ ...says("fact"), finish: "length" })],
  ["says nothing", () => " "],
])("compacts exactly as the default does when the model %s", async (_, notes) => {
  const [failing, plain] = [world({ steps: 14, notes }), world({ steps: 14, contextStrategy: undefined })];
  expect(await failing.run()).toMatchObject({ status: "completed" });
  await plain.run();
  const seen = ({ model }) => model.requests.map((request) => allText(request).replace(/c\d+/g, "id"));
  expect(failing.summariser.requests.length).toBeGreaterThan(0);
  expect(seen(failing)).toEqual(seen(plain));
});

it("keeps the earlier summary through a failure, and then catches up from the default's record", async () => {
  let asked = 0;
  const { run } = world({ notes: (request) => (++asked === 2 ? fails("Down.") : noteFacts(request)) });
  expect(await run()).toMatchObject({ data: "30 facts" });
  expect(asked).toBeGreaterThan(2);
});

it("fails the run on a model that does not exist, instead of never summarising", async () => {
  const result = await world({ contextStrategy: summarise({ model: "typo/demo" }) }).run();
  expect(result).toMatchObject({ status: "failed", termination: { message: expect.stringContaining("typo") } });
});

it("lets a cancel through", async () => {
  const stop = new AbortController();
  const result = await world({ notes: () => stop.abort() ?? new Promise(() => {}) }).run({ signal: stop.signal });
  expect(result.status).toBe("cancelled");
});

it("keeps every request valid and within the limit, whatever the sizes of results and summaries", async () => {
  const sizes = fc.array(fc.oneof(fc.nat(900), fc.nat(40_000)), { minLength: 12, maxLength: 25 });
  let summaries = 0;
  const property = fc.asyncProperty(
    sizes,
    fc.constantFrom("x", "退", '"\n', "😀"),
    fc.integer({ min: 1500, max: 8000 }),
    fc.integer({ min: 1, max: 20_000 }),
    async (lengths, unit, limit, summaryLength) => {
      const filler = (n: number) => unit.repeat(lengths[n - 1] ?? 0);
      const notes = () => `Notes ${unit.repeat(summaryLength)}`;
      const { run, model, summariser } = world({ steps: lengths.length, limit, filler, notes });
      expect((await run()).status).toBe("completed");
      summaries += summariser.requests.length;
      for (const request of [...model.requests, ...summariser.requests]) {
        expect(bytesOf(request) / 3).toBeLessThanOrEqual(limit);
        expect(findHistoryFault(request.messages)).toBeUndefined();
        expect(allText(request).isWellFormed()).toBe(true);
      }
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 25 });
  expect(summaries).toBeGreaterThan(25);
});

it("summarises after the provider has refused a request as too long", async () => {
  const { agent, model, summariser } = world({ steps: 20, runtimeLimits: {} });
  const strict = scriptedModel((request) =>
    bytesOf(request) > 8000 ? fails("Too long.", "context_overflow") : model.generate(request),
  );
  const result = await setUp([], { providers: [strict, summariser] }).runner.runReact(agent, "Go");
  expect(result).toMatchObject({ data: "20 facts" });
  expect(summariser.requests.length).toBeGreaterThan(0);
  for (const request of summariser.requests) expect(bytesOf(request)).toBeLessThan(8000);
});

it("ends with the same summary, wherever the process dies", async () => {
  const { crashPoints } = await crashTest(() => {
    const { agent, providers, model } = world({ steps: 12, limit: 1800 });
    return {
      agent,
      providers,
      prompt: "Go",
      effects: () => summariesIn(model.requests.at(-1))?.map(textOf) ?? [],
      verify(result) {
        expect(result).toMatchObject({ data: "12 facts" });
        expect(summariesIn(model.requests.at(-1))).toHaveLength(1);
      },
    };
  });
  expect(crashPoints).toBeGreaterThan(40);
});
