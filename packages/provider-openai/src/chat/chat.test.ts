import { file, image, type Message, type ModelRequest } from "@nonoka/core";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { chat, chunk } from "../../../testing/test/provider-backends/chat.js";
import { answering } from "../../../testing/test/provider-backends/harness.js";
import {
  callsOf,
  loopback,
  QUESTION,
  request,
  STREAMED,
  sse,
  stored,
} from "../../../testing/test/provider-backends/loopback.js";
import { type OpenAIOptions, openai } from "../index.js";

const piece = (fields: object, name?: string, written?: string) =>
  chunk({ tool_calls: [{ ...fields, function: { name, arguments: written } }] });

async function replyTo(...events: object[]) {
  const { baseURL } = await loopback(sse(...events));
  return openai({ baseURL }).generate(request(STREAMED));
}

async function sent(overrides: Partial<ModelRequest>, options?: OpenAIOptions) {
  const { baseURL, fetch, requests } = await loopback(answering(chat));
  await openai({ baseURL, fetch, ...options }).generate(request(overrides));
  return requests[0]?.body;
}

const exchange = (...results: Message["content"][]): Message[] => [
  QUESTION,
  {
    role: "assistant",
    model: "a/b",
    content: results.map((_, at) => ({ type: "tool_call", id: `c12_${at}`, name: "look", arguments: "{}" })),
  },
  ...results.map((content, at) => ({ role: "tool", callId: `c12_${at}`, name: "look", content }) as Message),
];

describe("streamed calls", () => {
  it.each([
    ["all have index 0", { index: 0, id: "a" }, { index: 0, id: "b" }],
    ["have no index", { id: "a" }, { id: "b" }],
    ["share an id", { index: 0, id: "a" }, { index: 1, id: "a" }],
    ["have neither an id nor an index of their own", { index: 0, id: "" }, { index: 0, id: "" }],
  ])("are kept apart when they %s, and count under the label stop", async (_, first, second) => {
    const reply = await replyTo(piece(first, "look", '{"n":1}'), piece(second, "look", '{"n":2}'), chunk({}, "stop"));

    expect(callsOf(reply).map((call) => call[2])).toEqual(['{"n":1}', '{"n":2}']);
    expect(reply.finish).toBe("tool_calls");
  });

  it("are not doubled by a server that repeats the name", async () => {
    const pieces = ['{"n":', "1}", ""].map((text) => piece({ index: 0 }, "look", text));

    expect(callsOf(await replyTo(...pieces, chunk({}, "tool_calls")))).toEqual([[undefined, "look", '{"n":1}']]);
  });

  it("come out whole however their pieces are interleaved", async () => {
    const pieces = fc.array(fc.tuple(fc.nat(2), fc.constantFrom("a", "é", '"', "}")), { maxLength: 20 });
    const property = fc.asyncProperty(pieces, async (order) => {
      const reply = await replyTo(
        ...[0, 1, 2].map((index) => piece({ index, id: `id${index}` }, "look", "{")),
        ...order.map(([index, text]) => piece({ index, id: "" }, undefined, text)),
        chunk({}, "tool_calls"),
      );
      const written = (call: number) => order.flatMap(([index, text]) => (index === call ? text : [])).join("");
      expect(callsOf(reply)).toEqual([0, 1, 2].map((call) => [`id${call}`, "look", `{${written(call)}`]));
    });
    await fc.assert(property, { seed: 7, numRuns: 25 });
  });
});

describe("reasoning", () => {
  const thought = (delta: object) => replyTo(chunk(delta), piece({ id: "a" }, "look", "{}"), chunk({}, "tool_calls"));

  it.each([
    ["reasoning_content", undefined, "Hmm."],
    ["reasoning_content", false, undefined],
    ["reasoning", undefined, undefined],
    ["reasoning", true, "Hmm."],
  ])("that came as %s is stored, and with resendReasoning %s goes back as %s", async (field, resendReasoning, back) => {
    const reply = await thought({ [field]: "Hmm." });
    const body = await sent({ messages: [QUESTION, ...stored(reply)] }, { resendReasoning });

    expect(reply.content[0]).toMatchObject({ type: "reasoning", text: "Hmm." });
    expect(body.messages[1].reasoning_content).toBe(back);
  });

  it("is sent empty to DeepSeek for another model's calls", async () => {
    const body = await sent({ messages: exchange("ok") }, { baseURL: "https://api.deepseek.com" });

    expect(body.messages[1].reasoning_content).toBe("");
  });

  it("keeps extra_content whole, on the call that it came with", async () => {
    const extra_content = { some_vendor: { proof: "abc", more: [1] } };
    const reply = await replyTo(
      piece({ index: 0, id: "a", extra_content }, "look", "{"),
      piece({ index: 0 }, undefined, "}"),
      piece({ index: 1, id: "b" }, "look", "{}"),
      chunk({}, "tool_calls"),
    );

    const [first, second] = (await sent({ messages: [QUESTION, ...stored(reply)] })).messages[1].tool_calls;

    expect([first.extra_content, second.extra_content]).toEqual([extra_content, undefined]);
  });

  it("joins the pieces of reasoning_details and sends them back", async () => {
    const block = { type: "reasoning.text", index: 0, format: "anthropic-claude-v1" };
    const reply = await thought({
      reasoning_details: [
        { ...block, text: "Hm" },
        { ...block, text: "m." },
        { ...block, signature: "s" },
      ],
    });
    const body = await sent({ messages: [QUESTION, ...stored(reply)] });

    expect(body.messages[1].reasoning_details).toEqual([{ ...block, text: "Hmm.", signature: "s" }]);
    expect(reply.boundToPrefix).toBe(true);
  });
});

describe("usage", () => {
  const counted = (completion_tokens: number, more = {}) => ({
    ...chunk({ content: "a" }),
    usage: { prompt_tokens: 50, completion_tokens, prompt_tokens_details: { cached_tokens: 40 }, ...more },
  });

  it("is replaced by later figures, and includes reasoning that only the total counts", async () => {
    const { usage } = await replyTo(counted(1), counted(2, { total_tokens: 60 }), chunk({}, "stop"));

    expect(usage).toEqual({ inputTokens: 50, outputTokens: 10, cacheReadTokens: 40, reasoningTokens: 8 });
  });

  it("is carried by the error when the stream breaks off", async () => {
    await expect(replyTo(counted(3))).rejects.toMatchObject({ kind: "network", usage: { outputTokens: 3 } });
  });
});

describe("requests", () => {
  it("carry a result's image in a user message after the whole batch", async () => {
    const { messages } = await sent({
      messages: exchange([image({ mediaType: "image/png", data: "AAAA" })], "second"),
    });

    expect(messages.slice(2)).toMatchObject([
      { role: "tool", tool_call_id: "c12_0" },
      { role: "tool", tool_call_id: "c12_1", content: "second" },
      {
        role: "user",
        content: [{ text: expect.stringContaining("c12_0") }, { image_url: { url: "data:image/png;base64,AAAA" } }],
      },
    ]);
  });

  it("write out a text file, and name one that cannot be sent", async () => {
    const content = [
      file({ mediaType: "Text/CSV; charset=utf-8", data: Buffer.from("\ufeffcafé,1"), filename: "a.csv" }),
      file({ mediaType: "application/zip", data: "AAAA", filename: "b.zip" }),
    ];

    expect((await sent({ messages: [{ role: "user", content }] })).messages[0].content).toBe(
      "[File: a.csv (text/csv)]\ncafé,1\n\n[Left out, as this model cannot be sent it: b.zip (application/zip)]",
    );
  });

  it("replace half a surrogate pair, and nothing that only looks like one", async () => {
    const { messages } = await sent({ messages: exchange(`${"📦".slice(0, 1)} \\ud83d 📦`) });

    expect(messages[2].content).toBe("\ufffd \\ud83d 📦");
  });

  it("mark another model's calls for Gemini 3, and leave its own as they were", async () => {
    const extraOf = async (model: string, messages: Message[]) =>
      (await sent({ model, messages })).messages[1].tool_calls.map((call) => call.extra_content);
    const extra_content = { google: { thought_signature: "real" } };
    const own = await replyTo(
      piece({ index: 0, id: "a", extra_content }, "look", "{}"),
      piece({ index: 1, id: "b" }, "look", "{}"),
      chunk({}, "tool_calls"),
    );

    expect(await extraOf("gemini-3-pro", exchange("ok"))).toEqual([
      { google: { thought_signature: "skip_thought_signature_validator" } },
    ]);
    expect(await extraOf("gemini-3-pro", [QUESTION, ...stored(own)])).toEqual([extra_content, undefined]);
    expect(await extraOf("gemini-2.5-pro", exchange("ok"))).toEqual([undefined]);
  });

  it("give items to every array in a tool's schema", async () => {
    const properties = { type: { anyOf: [{ type: "array" }] }, ids: { type: "array", items: { type: "string" } } };
    const { tools } = await sent({ tools: [{ name: "look", description: "", inputSchema: { properties } }] });

    expect(tools[0].function.parameters.properties).toEqual({
      type: { anyOf: [{ type: "array", items: {} }] },
      ids: properties.ids,
    });
  });

  it("suit Mistral's rules for ids and order", async () => {
    const { messages } = await sent({ model: "devstral-small", messages: [...exchange("ok"), QUESTION] });

    expect(messages[2].tool_call_id).toMatch(/^[a-z\d]{9}$/);
    expect(messages[3].role).toBe("assistant");
  });

  it.each([
    ["qwen3", undefined, "max_tokens"],
    ["o3", undefined, "max_completion_tokens"],
    ["my-deployment", "max_completion_tokens", "max_completion_tokens"],
  ] as const)("limit %s, given %s, by %s", async (model, maxTokensField, field) => {
    expect(await sent({ model, maxTokens: 9 }, { maxTokensField, stream: false })).toEqual({
      model,
      messages: [QUESTION],
      [field]: 9,
    });
  });

  it("ask for usage in the stream", async () => {
    expect((await sent({})).stream_options).toEqual({ include_usage: true });
  });

  it("give a tool whose schema is a union a plain object root, and keep $defs", async () => {
    const $defs = { id: { type: "string" } };
    const oneOf = [{ properties: { id: { $ref: "#/$defs/id" } } }, { properties: { all: { const: true } } }];
    const { tools } = await sent({ tools: [{ name: "look", description: "", inputSchema: { oneOf, $defs } }] });

    expect(tools[0].function.parameters).toEqual({
      type: "object",
      properties: { id: { $ref: "#/$defs/id" }, all: { const: true } },
      description: expect.stringContaining("oneOf"),
      $defs,
    });
  });
});
