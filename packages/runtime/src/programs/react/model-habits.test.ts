import { externalTool, plan, tool } from "@nonoka/core";
import { calls, fails, says } from "@nonoka/testing";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { agentWith, decideAll, lastSeen, READ_ONLY, setUp, spy } from "../../../test/kit.js";

const writes = (name, text) => ({ content: [{ type: "tool_call", name, arguments: text }], finish: "tool_calls" });

/** What the tool got for these arguments, or what the model was told. */
async function attempt(parameters, text, options = {}) {
  const got = [];
  const run = (args) => got.push(args);
  const { runner, model } = setUp([writes("act", text), "Done."]);
  await runner.runReact(
    agentWith({ tools: [tool({ name: "act", description: "", parameters, run, ...options })] }),
    "Go",
  );
  return got[0] ?? lastSeen(model);
}

describe("null for a field that is not set", () => {
  const shape = z.object({ days: z.number().default(3), note: z.string().optional(), owner: z.string().nullish() });
  const union = z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("mail"), to: z.string().optional() }),
    z.object({ kind: z.literal("call"), to: z.string().nullable(), at: z.string() }),
  ]);
  const tree = z.object({
    name: z.string().optional(),
    get children() {
      return z.array(tree).optional();
    },
  });

  it.each([
    [
      "gives the default, and stays where null is a value",
      shape,
      '{"days":null,"note":null,"owner":null}',
      { days: 3, owner: null },
    ],
    [
      "is not coerced to 0 or to 1970",
      z.object({ n: z.coerce.number().optional(), at: z.coerce.date().optional() }),
      '{"n":null,"at":null}',
      {},
    ],
    [
      "works at any depth",
      tree,
      '{"children":[{"name":null,"children":[{"children":null}]}]}',
      { children: [{ children: [{}] }] },
    ],
    [
      "goes by the branch of a union",
      z.object({ how: union }),
      '{"how":{"kind":"mail","to":null,"at":null}}',
      { how: { kind: "mail" } },
    ],
    [
      "works with a JSON Schema",
      { type: "object", properties: { a: { type: "string" }, b: {} } },
      '{"a":null,"b":null}',
      { b: null },
    ],
  ])("%s", async (_, parameters, text, expected) => {
    expect(await attempt(parameters, text)).toEqual(expected);
  });

  it("is refused for a field that is required", async () => {
    expect(await attempt(z.object({ city: z.string() }), '{"city":null}')).toContain("received null");
  });

  it("works in an answer", async () => {
    const { runner } = setUp(['{"days":null,"note":null}']);
    expect((await runner.runReact(agentWith({ output: shape }), "Go")).data).toEqual({ days: 3 });
  });

  it("is not shown to an approver or a host", async () => {
    const gated = spy("gated", [], { parameters: shape, needsApproval: true });
    const hosted = externalTool({ name: "hosted", description: "", parameters: shape });
    for (const [each, args] of [
      [gated, { days: 3 }],
      [hosted, {}],
    ]) {
      const { runner } = setUp([writes(each.name, '{"days":null,"note":null}')]);
      expect((await runner.runReact(agentWith({ tools: [each] }), "Go")).pending[0].args).toEqual(args);
    }
  });

  it("does not turn a plan's or a person's missing value into the default", async () => {
    const log = [];
    const pay = spy("pay", log, { parameters: z.object({ cents: z.number().default(9900) }), needsApproval: true });
    const agent = agentWith({ tools: [pay] });
    const { runner } = setUp([calls("pay", { cents: 5 })]);
    const paused = await runner.runReact(agent, "Go");

    const edit = runner.resume(agent, paused.sessionId, decideAll(paused, { type: "approve", args: { cents: null } }));
    await expect(edit).rejects.toMatchObject({ code: "invalid_decision" });
    const planned = await runner
      .runPlan(agent, plan("p").step("a", pay, { cents: null }).build())
      .catch((error) => error);

    expect([planned.status === "paused", log]).toEqual([false, []]);
  });
});

describe("a number that JSON.parse would change", () => {
  const ID = "9007199254740993";

  it.each([
    ["z.number()", z.object({ id: z.number() })],
    ["z.any()", z.object({ id: z.any() })],
    ["a JSON Schema", { type: "object" }],
  ])("is refused by %s, with its digits", async (_, parameters) => {
    expect(await attempt(parameters, `{"id":${ID}}`)).toContain(`${ID} is too large`);
  });

  it("is not rounded by coercion when it comes as a string", async () => {
    expect(await attempt(z.object({ id: z.coerce.number() }), `{"id":"${ID}"}`)).toContain("Invalid arguments");
  });

  it("reaches a bigint exactly", async () => {
    const parameters = z.object({ a: z.bigint(), b: z.coerce.bigint() });
    expect(await attempt(parameters, `{"a":"${ID}","b":1152921504606847000}`)).toEqual({
      a: BigInt(ID),
      b: 1152921504606847000n,
    });
  });

  it.each(["9.007199254740993e15", "9007199254740993.0", "-1e999"])(
    "is refused when it is written %s",
    async (literal) => {
      expect(await attempt({ type: "object" }, `{"id":${literal}}`)).toContain("too large");
    },
  );

  it("stays as it was written where a union takes that", async () => {
    const parameters = z.object({
      code: z.union([z.bigint(), z.string()]),
      day: z.union([z.date(), z.string()]),
      five: z.literal(5n),
    });
    expect(await attempt(parameters, '{"code":"007","day":"2031-03-04","five":5}')).toEqual({
      code: "007",
      day: "2031-03-04",
      five: 5n,
    });
  });

  it("passes through callTool as a bigint", async () => {
    const log = [];
    const inner = spy("inner", log, { parameters: z.object({ id: z.bigint() }) });
    const { runner } = setUp([calls("outer"), "Done."]);
    await runner.runReact(
      agentWith({ tools: [spy("outer", [], { run: (_, ctx) => ctx.callTool(inner, { id: BigInt(ID) }) })] }),
      "Go",
    );
    expect(log).toEqual([["inner", { id: BigInt(ID) }]]);
  });

  it("is fine inside a string, and where it survives", async () => {
    const text = `{"note":"say \\"${ID}\\" ${ID}","wei":1000000000000000000,"pi":3.14159265358979323846}`;
    expect(await attempt({ type: "object" }, text)).toEqual(JSON.parse(text));
  });

  it("sends an answer back", async () => {
    const { runner } = setUp([`{"id":${ID}}`, `{"id":"${ID}"}`]);
    expect((await runner.runReact(agentWith({ output: z.object({ id: z.bigint() }) }), "Go")).data).toEqual({
      id: BigInt(ID),
    });
  });
});

describe("a date", () => {
  const parameters = z.object({ at: z.array(z.union([z.number(), z.date()])) });

  it("is written as text, and reaches the tool as a Date", async () => {
    expect(await attempt(parameters, '{"at":["2031-03-04T10:00:00+02:00","2031-03-04",7]}')).toEqual({
      at: [new Date("2031-03-04T08:00:00Z"), new Date("2031-03-04T00:00:00Z"), 7],
    });
  });

  it.each(["2031-02-30", "2031-03-04T10:00:00", "03/04/2031"])("is not guessed from %s", async (text) => {
    expect(await attempt(z.object({ at: z.date() }), `{"at":"${text}"}`)).toContain("with its zone");
  });

  it("is left to a schema that parses it itself", async () => {
    const own = z.object({ at: z.preprocess((text) => new Date(`${text}T12:00:00Z`), z.date()) });
    expect(await attempt(own, '{"at":"2031-03-04"}')).toEqual({ at: new Date("2031-03-04T12:00:00Z") });
  });

  it("survives an approval", async () => {
    const log = [];
    const agent = agentWith({
      tools: [spy("book", log, { parameters: z.object({ at: z.date() }), needsApproval: true })],
    });
    const { runner } = setUp([calls("book", { at: "2031-03-04" }), "Done."]);
    const paused = await runner.runReact(agent, "Go");
    await runner.resume(agent, paused.sessionId, decideAll(paused));
    expect([paused.pending[0].args, log]).toEqual([
      { at: "2031-03-04T00:00:00.000Z" },
      [["book", { at: new Date("2031-03-04") }]],
    ]);
  });
});

it("leaves formats and patterns to a tool that checks its own", async () => {
  const inputSchema = {
    type: "object",
    properties: { format: { type: "string", format: "date-time", pattern: "(?P<x>.)" } },
  };
  const lenient = { checksOwnFormats: true };
  expect(await attempt(inputSchema, '{"format":"2031-03-04"}', lenient)).toEqual({ format: "2031-03-04" });
  expect(await attempt(inputSchema, '{"format":4}', lenient)).toContain("Invalid arguments");
  expect(await attempt(inputSchema, '{"format":"2031-03-04"}')).toContain("Invalid arguments");
});

describe("a client's error", () => {
  const request = { headers: { "x-key": "hunter2" } };
  const httpError = Object.assign(new Error("Not found"), { status: 404, request, toJSON: () => ({ request }) });

  it.each([
    [
      "thrown as a plain object",
      () => Promise.reject({ response: { status: 404, body: { message: "Not found" }, request } }),
    ],
    ["thrown with a list", () => Promise.reject({ errors: ["Not found", { errorMessage: "404", request }] })],
    ["returned in a result", () => Promise.allSettled([Promise.reject(httpError)])],
    ["given as a cause", () => new Error("Not found", { cause: { status: 404, request } })],
  ])("says what went wrong, without its request, when it is %s", async (_, run) => {
    const { runner, model } = setUp([calls("get"), "Done."]);
    await runner.runReact(agentWith({ tools: [spy("get", [], { ...READ_ONLY, run })] }), "Go");
    expect([/404/, /Not found/, /hunter2/].map((pattern) => pattern.test(lastSeen(model)))).toEqual([
      true,
      true,
      false,
    ]);
  });
});

describe("a leading think block", () => {
  async function streamed(pieces) {
    const text = pieces.join("");
    const model = {
      name: "local",
      async generate({ onDelta }) {
        for (const piece of pieces) onDelta({ type: "text", text: piece });
        return says(text);
      },
    };
    const { runner } = setUp([], { providers: [model] });
    const seen = { reasoning_delta: "", text_delta: "", stored: [] };
    for await (const event of runner.runReactStream(agentWith({ model: "local/m", maxTurns: 1 }), "Go")) {
      if (event.type in seen) seen[event.type] += event.text;
      if (event.type === "model_replied")
        seen.stored = event.message.content.map((part) => `${part.type} ${part.text}`);
    }
    return Object.values(seen);
  }

  it("is reasoning, in the stream and in the journal, wherever the stream is cut", async () => {
    const text = "\n<think>a < b </thin ice</think>\n\nSay <think>.";
    const cuts = fc.uniqueArray(fc.nat(text.length)).map((each) => [0, ...each.sort((a, b) => a - b)]);
    const property = fc.asyncProperty(cuts, async (at) => {
      expect(await streamed(at.map((from, index) => text.slice(from, at[index + 1])))).toEqual([
        "a < b </thin ice",
        "Say <think>.",
        ["reasoning a < b </thin ice", "text Say <think>."],
      ]);
    });
    await fc.assert(property, { seed: 12, numRuns: 50 });
  });

  it.each(["<thin", "<b>Bold</b>", "Use <think>tags</think>."])("is not found in %s", async (text) => {
    expect(await streamed([...text])).toEqual(["", text, [`text ${text}`]]);
  });

  it("is no part of a structured answer", async () => {
    const { runner } = setUp(['<think>{"ok":false}</think>\n{"ok":true}']);
    expect((await runner.runReact(agentWith({ output: z.object({ ok: z.boolean() }) }), "Go")).data).toEqual({
      ok: true,
    });
  });
});

describe("an empty reply", () => {
  it.each(["", " \n", "<think>Nothing to add.</think>"])("is asked again: %j", async (empty) => {
    const { runner } = setUp([empty, "Done."]);
    expect((await runner.runReact(agentWith(), "Go")).data).toBe("Done.");
  });

  it("fails the run the third time, and a resume asks again", async () => {
    const { runner } = setUp(["", "", "", "", "Done."]);
    const { termination, sessionId } = await runner.runReact(agentWith(), "Go");
    expect([termination.reason, (await runner.resume(agentWith(), sessionId)).data]).toEqual([
      "invalid_output",
      "Done.",
    ]);
  });

  it("counts only in a row", async () => {
    const { runner } = setUp(["", calls("look"), "", calls("look", { again: true }), "", "Done."]);
    expect((await runner.runReact(agentWith({ tools: [spy("look", [])] }), "Go")).data).toBe("Done.");
  });

  it("is asked again for an extension too", async () => {
    const ask = { name: "ask", beforeTurn: async (ctx) => ({ feedback: await ctx.generate({ prompt: "A hint?" }) }) };
    const { runner, model } = setUp(["", "Look left.", "Done."]);
    await runner.runReact(agentWith({ extensions: [ask] }), "Go");
    expect(lastSeen(model)).toBe("Look left.");
  });
});

it("retries a reply that the server could not parse, and does not hold it against the provider", async () => {
  const bad = fails("Bad call.", "bad_reply");
  const { runner } = setUp([bad, bad, "Done.", "Again."], { circuitBreaker: { failureThreshold: 1 } });
  const results = [await runner.runReact(agentWith(), "Go"), await runner.runReact(agentWith(), "Go")];
  expect(results.map(({ data }) => data)).toEqual(["Done.", "Again."]);
});

describe("a reply with commentary and sources", () => {
  const page = { url: "https://example.com/a", title: "A" };
  const content = [
    { type: "text", text: "Let me look.", commentary: true },
    { type: "reasoning", text: "", vendorTool: { name: "web_search", input: { query: "a" } }, opaque: "results" },
    { type: "text", text: "It is A.", citations: [{ ...page, quote: "A" }, page] },
  ];

  it("gives the answer alone as its data, with the sources beside it and in the trace", async () => {
    const { runner } = setUp([{ content, finish: "stop" }]);
    const result = await runner.runReact(agentWith(), "Go");
    const { details } = (await result.trace()).spans.find(({ kind }) => kind === "model");

    expect(result).toMatchObject({ data: "It is A.", sources: [page] });
    expect(await runner.resume(agentWith(), result.sessionId)).toMatchObject({ data: "It is A.", sources: [page] });
    expect(details).toMatchObject({ sources: [page], vendorTools: [{ name: "web_search" }] });
  });
});

describe("an agent's model settings", () => {
  it("reach only the provider that they are for", async () => {
    const { runner, model } = setUp(["Done."]);
    const settings = {
      reasoningEffort: "low",
      providerOptions: { scripted: { tier: "flex" }, other: { secret: 1 } },
      vendorTools: { scripted: [{ type: "web_search" }], other: [{ type: "x" }] },
    };
    await runner.runReact(agentWith(settings), "Go");
    const { reasoningEffort, providerOptions, vendorTools } = model.requests[0];
    expect([reasoningEffort, providerOptions, vendorTools]).toEqual([
      "low",
      { tier: "flex" },
      [{ type: "web_search" }],
    ]);
  });

  it.each(["required", { tool: "look" }])("demand a call only until each run has made one: %j", async (toolChoice) => {
    const { runner, model } = setUp([calls("look"), "Done.", calls("look"), "Done."]);
    const agent = agentWith({ tools: [spy("look", [])], toolChoice });
    for (const prompt of ["1", "2"]) await runner.runReact(agent, prompt, { sessionId: "s" });
    expect(model.requests.map((request) => request.toolChoice)).toEqual([toolChoice, "auto", toolChoice, "auto"]);
  });

  it('run no call under toolChoice "none", even if the server lets one through', async () => {
    const log = [];
    const { runner } = setUp([calls("pay"), "Done."]);
    await runner.runReact(agentWith({ tools: [spy("pay", log)], toolChoice: "none" }), "Go");
    expect(log).toEqual([]);
  });

  it("that a provider cannot send are warned of once", async () => {
    const { runner, warnings } = setUp(() => ({ ...says("Done."), warnings: ["No temperature."] }));
    const agent = agentWith();
    for (const prompt of ["1", "2"]) await runner.runReact(agent, prompt);
    expect(warnings).toEqual(["scripted/model: No temperature."]);
  });
});
