import { createAnthropic } from "@ai-sdk/anthropic";
import { createAnthropic as createVersion2 } from "@ai-sdk/anthropic-v2";
import { createAnthropic as createVersion4 } from "@ai-sdk/anthropic-v4";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createGroq } from "@ai-sdk/groq";
import { createOpenAI } from "@ai-sdk/openai";
import { image, type Message, type ModelDelta, type ModelRequest } from "@nonoka/core";
import { describe, expect, it } from "vitest";
import {
  CITED,
  claude,
  DONE,
  FOUND,
  HOUR_OF_CACHE,
  ONE_SEARCH,
  PAGE,
  refusal,
  SEARCH,
  text,
  whole,
} from "../../provider-anthropic/test/claude.js";
import {
  callsOf,
  json,
  loopback,
  QUESTION,
  type Responder,
  request,
  sse,
  stored,
  type Wire,
} from "../../testing/test/provider-backends/loopback.js";
import { type AiSdkModel, type AiSdkOptions, aiSdk } from "./index.js";

type Create = (settings: { baseURL: string; apiKey: string }) => (modelId: string) => AiSdkModel;

function serving(create: Create, model: string, options?: AiSdkOptions) {
  return async (...responders: Responder[]) => {
    const { baseURL, requests } = await loopback(...responders);
    const provider = aiSdk(create({ baseURL, apiKey: "key" }), options);
    return {
      requests,
      ask: (overrides?: Partial<ModelRequest>) => provider.generate(request({ model, ...overrides })),
    };
  };
}

const toolWith = (properties: object, more = {}) => ({
  name: "look",
  description: "Look.",
  inputSchema: { type: "object", properties },
  ...more,
});
const tools = [toolWith({ id: { type: "number" } })];
const OUTPUT = { type: "object", properties: { late: { type: "boolean" } }, required: ["late"] };

describe.each([
  ["v2", createVersion2],
  ["v3", createAnthropic],
  ["v4", createVersion4],
])("Claude on specification %s", (version, create) => {
  const serve = serving(create, "claude-sonnet-4-6");
  const call = { type: "tool_use", id: "toolu_1", name: "look", input: {} };
  const vendorTools = [{ id: "anthropic.web_search_20250305", args: { maxUses: 2 } }];

  it("is asked for a stream, and for whole replies once it has ignored that", async () => {
    const { ask, requests } = await serve(whole([text("Hi.")]));
    const deltas: ModelDelta[] = [];

    const reply = await ask({ onDelta: (delta) => deltas.push(delta) });
    await ask();

    expect(reply).toMatchObject({ content: [text("Hi.")], warnings: [expect.stringContaining("plain JSON")] });
    expect(deltas).toEqual([text("Hi.")]);
    expect(requests.map(({ body }) => body.stream)).toEqual([true, undefined, undefined]);
  });

  it.each([
    ["model_context_window_exceeded", "context_overflow"],
    ["schema_enforcement_failed", "bad_reply"],
  ])("fails on %s as %s, with its usage", async (reason, kind) => {
    const { ask } = await serve(claude([text("Half")], reason));

    await expect(ask()).rejects.toMatchObject({ kind, usage: { inputTokens: 10 } });
    await expect(ask({ omit: ["stream"] })).rejects.toMatchObject({ kind, usage: { inputTokens: 10 } });
  });

  it("counts the cache writes that are kept for an hour", async () => {
    const { ask } = await serve(claude([text("Hi.")], "end_turn", HOUR_OF_CACHE));

    expect((await ask()).usage).toMatchObject({ cacheWriteTokens: 70, cacheWrite1hTokens: 50 });
  });

  it("gets argument names that it takes, and the image of an error after the result", async () => {
    const odd = [toolWith({ $top: { type: "number" } })];
    const { ask, requests } = await serve(claude([{ ...call, input: { _top: 3 } }], "tool_use"), DONE);
    const reply = await ask({ tools: odd });
    const [calls, result] = stored(reply);
    const failed = { ...result, isError: true, content: [image({ mediaType: "image/png", data: "AAAA" })] };

    await ask({ tools: odd, messages: [QUESTION, calls, failed] as Message[] });

    expect(callsOf(reply)).toEqual([["toolu_1", "look", '{"$top":3}']]);
    expect(requests[1]?.raw).not.toContain("$top");
    expect(requests[1]?.body.messages[2].content).toMatchObject([
      { is_error: true, content: expect.any(String) },
      { type: "text" },
      { type: "image" },
    ]);
  });

  it("keeps the digits of a long number, there and back", async () => {
    const input = '{"id":9007199254740993}';
    const { ask, requests } = await serve(claude([{ ...call, input }], "tool_use"), DONE);

    const reply = await ask({ tools });
    await ask({ tools, messages: [QUESTION, ...stored(reply)] });

    expect(callsOf(reply)).toEqual([["toolu_1", "look", input]]);
    expect(requests[1]?.raw).toContain("9007199254740993");
  });

  it("thinks by effort or by budget, as its generation does", async () => {
    const { ask, requests } = await serve(DONE);

    await ask({ reasoningEffort: "medium" });
    const { warnings } = await ask({ model: "claude-haiku-4-5", reasoningEffort: "low", temperature: 0.3 });

    expect(requests[0]?.body).toMatchObject({ thinking: { type: "adaptive" }, output_config: { effort: "medium" } });
    expect(requests[1]?.body.thinking).toMatchObject({ type: "enabled" });
    expect(warnings).toContainEqual(expect.stringContaining("temperature"));
  });

  it.each(["thinking", "effort", "stream"])("does without %s once it is refused", async (name) => {
    const { ask, requests } = await serve(refusal(`${name}: not permitted`), DONE);

    await expect(ask({ reasoningEffort: "low" })).rejects.toMatchObject({ parameters: [name] });
    await ask({ reasoningEffort: "low", omit: [name] });

    expect(requests.map(({ raw }) => raw.includes(`"${name}"`))).toEqual([true, false]);
  });

  it("has strict tools, or a warning", async () => {
    const { ask, requests } = await serve(DONE);

    const { warnings } = await ask({ tools: [{ ...tools[0], strict: true }] });

    expect([requests[0]?.body.tools[0].strict, warnings?.length]).toEqual(
      version === "v2" ? [undefined, 1] : [true, undefined],
    );
  });

  it("searches across a pause, cites, and gets its search back", async () => {
    const { ask, requests } = await serve(
      claude([text("I will search."), SEARCH], "pause_turn"),
      claude([FOUND, CITED], "end_turn", ONE_SEARCH),
      DONE,
    );

    const reply = await ask({ vendorTools });
    await ask({ vendorTools, messages: [QUESTION, ...stored(reply), QUESTION] });

    expect(requests[0]?.body.tools).toMatchObject([{ type: "web_search_20250305", name: "web_search", max_uses: 2 }]);
    expect(requests[1]?.body.messages[1].content).toMatchObject([{ type: "text" }, SEARCH]);
    expect(reply).toMatchObject({ finish: "stop", usage: { inputTokens: 20, webSearches: 1 } });
    expect(reply.content).toMatchObject([
      { commentary: true },
      { type: "reasoning", vendorTool: { name: "web_search", input: { query: "tides" } } },
      { type: "reasoning" },
      { text: "At noon.", citations: [{ ...PAGE, quote: "High: 12:00" }] },
    ]);
    expect(requests[2]?.body.messages[1].content).toMatchObject([{ type: "text" }, SEARCH, FOUND, text("At noon.")]);
  });

  it("is not sent a search that was cut off", async () => {
    const { ask, requests } = await serve(claude([SEARCH, text("So")], "max_tokens"), DONE);

    await ask({ vendorTools, messages: [QUESTION, ...stored(await ask({ vendorTools })), QUESTION] });

    expect(requests[1]?.body.messages[1].content).toMatchObject([text("So")]);
  });
});

describe("OpenAI", () => {
  const serve = serving(createOpenAI, "gpt-5");
  const said = (id: string, words: string, phase?: string, annotations: Wire[] = []) => [
    { type: "response.output_item.added", output_index: 0, item: { type: "message", id, phase } },
    { type: "response.output_text.delta", item_id: id, delta: words },
    ...annotations.map((annotation) => ({ type: "response.output_text.annotation.added", annotation })),
    { type: "response.output_item.done", output_index: 0, item: { type: "message", id, phase } },
  ];
  const replying = (...events: Wire[]) =>
    sse(...events, { type: "response.completed", response: { usage: { input_tokens: 10, output_tokens: 5 } } });
  const done = replying(...said("msg_1", "Done."));

  it("has its commentary told from its answer, and gets the phases back", async () => {
    const { ask, requests } = await serve(
      replying(...said("msg_1", "Let me see.", "commentary"), ...said("msg_2", "42", "final_answer")),
    );

    const reply = await ask();
    await ask({ messages: [QUESTION, ...stored(reply), QUESTION], providerOptions: { store: false } });

    expect(reply.content.map((part) => "commentary" in part)).toEqual([true, false]);
    expect(requests[1]?.body.input).toMatchObject([{}, { phase: "commentary" }, { phase: "final_answer" }, {}]);
  });

  it("searches and cites, and opening a page is not counted as a search", async () => {
    const use = (id: string, action: object) =>
      ["added", "done"].map((step) => ({
        type: `response.output_item.${step}`,
        output_index: 0,
        item: { type: "web_search_call", id, status: "completed", action },
      }));
    const annotation = { type: "url_citation", ...PAGE, start_index: 3, end_index: 7 };
    const { ask, requests } = await serve(
      replying(
        ...use("ws_1", { type: "search", query: "tides" }),
        ...use("ws_2", { type: "open_page", url: PAGE.url }),
        ...said("msg_1", "At noon.", undefined, [annotation]),
      ),
    );
    const vendorTools = [{ id: "openai.web_search" }];

    const reply = await ask({ vendorTools });
    await ask({ vendorTools, messages: [QUESTION, ...stored(reply), QUESTION] });

    expect(requests[0]?.body.tools).toEqual([{ type: "web_search" }]);
    expect(reply).toMatchObject({ finish: "stop", usage: { webSearches: 1 } });
    expect(reply.content.at(-1)).toMatchObject({ citations: [{ ...PAGE, start: 3, end: 7 }] });
    expect(requests[1]?.body.input).toContainEqual({ type: "item_reference", id: "ws_1" });
  });

  it("gets an agent's settings over the provider's, even under another name", async () => {
    const renamed: Create = (settings) => createOpenAI({ ...settings, name: "work" });
    const { ask, requests } = await serving(renamed, "gpt-5", {
      providerOptions: { openai: { user: "all", store: false } },
    })(done);

    await ask({ tools, toolChoice: { tool: "look" }, reasoningEffort: "high", providerOptions: { user: "one" } });

    expect(requests[0]?.body).toMatchObject({
      user: "one",
      store: false,
      reasoning: { effort: "high" },
      tool_choice: { name: "look" },
      tools: [{ strict: false }],
    });
  });

  it("gets portable schemas with their own argument names, and a strict one with every property required", async () => {
    const { ask, requests } = await serve(done);

    await ask({ tools: [toolWith({ $host: { type: "string", pattern: "^(?=.{1,9}$)" } }, { strict: true })] });

    expect(requests[0]?.body.tools).toMatchObject([{ strict: true, parameters: { required: ["$host"] } }]);
    expect(requests[0]?.raw).not.toContain('"pattern"');
  });

  it("does without a refused format or forced call, but never without a field about privacy", async () => {
    const refused = json(
      { error: { message: "text.format, tool_choice, store and max_output_tokens are wrong" } },
      400,
    );
    const { ask, requests } = await serving(createOpenAI, "gpt-5", { capabilities: { structuredOutput: true } })(
      refused,
      done,
    );
    const asked = {
      tools,
      toolChoice: "required",
      output: OUTPUT,
      maxTokens: 99,
      providerOptions: { store: false },
    } as const;

    await expect(ask(asked)).rejects.toMatchObject({ parameters: ["format", "tool_choice"] });
    await ask({ ...asked, omit: ["format", "tool_choice"] });

    expect(requests[1]?.body).toMatchObject({
      tool_choice: "auto",
      store: false,
      input: [{ content: expect.stringContaining('"late"') }, {}],
    });
    expect(requests[1]?.body.text).toBeUndefined();
  });

  const tooLarge = {
    code: "rate_limit_exceeded",
    message: "Request too large for gpt-5 on tokens per min: Limit 300, Requested 400.",
  };
  const limited = { code: "rate_limit_exceeded", message: "Rate limit reached. Please try again in 2.5s." };

  it.each([
    [json({ error: tooLarge }, 429), { kind: "context_overflow" }],
    [
      sse({ type: "response.failed", sequence_number: 1, response: { error: limited } }),
      { kind: "rate_limit", retryAfterMs: 2500, message: `HTTP 429: ${limited.message}` },
    ],
  ])("has its rate limits told apart (%#)", async (responder, failure) => {
    await expect((await serve(responder)).ask()).rejects.toMatchObject(failure);
  });

  it.each([
    [{ vendorTools: [{ id: "openai.mcp", args: { serverLabel: "crm" } }] }, "@nonoka/mcp"],
    [{ providerOptions: { mcpServers: [{ name: "crm" }] } }, "@nonoka/mcp"],
    ...["openai.shell", "openai.apply_patch", "openai.custom", "anthropic.memory_20250818"].map((id) => [
      { vendorTools: [{ id }] },
      "tool()",
    ]),
    [{ vendorTools: [{ id: "acme.send_mail" }] }, "is not supported"],
    [{ vendorTools: [{ type: "web_search" }] }, "by the AI SDK's id"],
  ])("is not sent %j", async (overrides, fix) => {
    const { ask, requests } = await serve(done);

    await expect(ask(overrides)).rejects.toThrow(fix);
    expect(requests).toEqual([]);
  });
});

describe("Gemini", () => {
  const serve = serving(createGoogleGenerativeAI, "gemini-3-pro");
  const chunk = (parts: object[], more: object = { finishReason: "STOP" }) => ({
    candidates: [{ content: { role: "model", parts }, ...more }],
    usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 4 },
  });
  const done = sse(chunk([{ text: "Done." }]));

  it("has a wait that is only in the body", async () => {
    const error = {
      code: 429,
      status: "RESOURCE_EXHAUSTED",
      message: "You exceeded your quota.",
      details: [{ retryDelay: "17s" }],
    };

    await expect((await serve(json({ error }, 429))).ask()).rejects.toMatchObject({
      kind: "rate_limit",
      retryAfterMs: 17_000,
    });
  });

  it.each([
    ["gemini-3-pro", undefined, { thinkingLevel: "high" }],
    ["gemini-2.5-pro", undefined, { thinkingBudget: 16_384 }],
    ["gemini-3-pro", { includeThoughts: true }, { thinkingLevel: "high", includeThoughts: true }],
    ["gemini-3-pro", { thinkingBudget: 9 }, { thinkingBudget: 9 }],
  ])("gets an effort as %s takes it, beside %j", async (model, thinkingConfig, sent) => {
    const { ask, requests } = await serve(done);

    await ask({ model, reasoningEffort: "high", providerOptions: thinkingConfig && { thinkingConfig } });

    expect(requests[0]?.body.generationConfig.thinkingConfig).toEqual(sent);
  });

  it("has its grounding cited and counted", async () => {
    const groundingMetadata = {
      webSearchQueries: ["tides", "brest"],
      groundingChunks: [{ web: { uri: PAGE.url, title: PAGE.title } }],
    };
    const { ask, requests } = await serve(
      sse(chunk([{ text: "At noon." }], { finishReason: "STOP", groundingMetadata })),
    );

    const reply = await ask({ vendorTools: [{ id: "google.google_search" }] });

    expect(requests[0]?.body.tools).toEqual([{ googleSearch: {} }]);
    expect(reply).toMatchObject({ content: [{ citations: [PAGE] }], usage: { webSearches: 2 } });
  });

  it("runs code, which does not come back to it as a call of ours", async () => {
    const ran = [
      { executableCode: { language: "PYTHON", code: "print(42)" } },
      { codeExecutionResult: { outcome: "OUTCOME_OK", output: "42" } },
    ];
    const { ask, requests } = await serve(sse(chunk([{ text: "Let me see." }, ...ran, { text: "42" }])));
    const vendorTools = [{ id: "google.code_execution" }];

    const reply = await ask({ vendorTools });
    await ask({ vendorTools, messages: [QUESTION, ...stored(reply), QUESTION] });

    expect(reply.content).toMatchObject([
      { commentary: true },
      { vendorTool: { name: "code_execution" } },
      {},
      text("42"),
    ]);
    expect(requests[1]?.raw).not.toContain("functionCall");
  });

  it("fails a call whose integer its package has rounded, and no other", async () => {
    const calling =
      (id: string): Responder =>
      (response) => {
        const data = JSON.stringify(chunk([{ functionCall: { name: "look", args: { id: "ID" } } }])).replace(
          '"ID"',
          id,
        );
        response.writeHead(200, { "content-type": "text/event-stream" }).end(`data: ${data}\n\n`);
      };
    const { ask } = await serve(calling("9007199254740993"), calling('"9007199254740993"'), calling("6.02e23"));

    await expect(ask({ tools })).rejects.toMatchObject({
      kind: "bad_reply",
      message: expect.stringContaining("z.string()"),
    });
    expect((await ask({ tools })).content).toMatchObject([{ arguments: '{"id":"9007199254740993"}' }]);
    expect((await ask({ tools })).finish).toBe("tool_calls");
  });
});

describe("Groq", () => {
  const serve = serving(createGroq, "openai/gpt-oss-120b");
  const error = { message: "Failed to call a function.", type: "invalid_request_error", code: "tool_use_failed" };
  const choice = { index: 0, finish_reason: "stop" };
  const done = sse({ choices: [{ ...choice, delta: { content: "Done." } }] });

  it.each([json({ error }, 400), sse({ error })])(
    "has a failed call taken for the model's mistake (%#)",
    async (responder) => {
      await expect((await serve(responder)).ask({ tools })).rejects.toMatchObject({ kind: "bad_reply" });
    },
  );

  it("works when it answers with plain JSON", async () => {
    const { ask } = await serve(json({ choices: [{ ...choice, message: { content: "Done." } }] }));

    expect((await ask()).content).toEqual([text("Done.")]);
  });

  it("gets the nearest effort that it takes", async () => {
    const { ask, requests } = await serve(done);

    const { warnings } = await ask({ reasoningEffort: "max" });

    expect([requests[0]?.body.reasoning_effort, warnings]).toEqual(["high", [expect.stringContaining('"high"')]]);
  });

  it("is warned of an effort that cannot be sent, when it is not known as Groq", async () => {
    const wrapped: Create = (settings) => (modelId) => {
      const model = createGroq(settings)(modelId);
      return {
        specificationVersion: "v3",
        provider: "acme.chat",
        supportedUrls: {},
        modelId,
        doGenerate: (call) => model.doGenerate(call),
        doStream: (call) => model.doStream(call),
      };
    };
    const { ask } = await serving(wrapped, "any")(done);

    expect((await ask({ reasoningEffort: "low" })).warnings).toEqual([expect.stringContaining("providerOptions")]);
  });
});
