import { file, image, type Message, type ModelRequest } from "@nonoka/core";
import { providerConformance } from "@nonoka/testing";
import fc from "fast-check";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { answering, harnessFor } from "../../testing/test/provider-backends/harness.js";
import {
  json,
  loopback,
  QUESTION,
  type Responder,
  request,
  STREAMED,
  sse,
  stored,
} from "../../testing/test/provider-backends/loopback.js";
import { messages } from "../../testing/test/provider-backends/messages.js";
import { type AnthropicOptions, anthropic } from "./index.js";

beforeEach(() => {
  for (const name of ["API_KEY", "BASE_URL", "CUSTOM_HEADERS"]) vi.stubEnv(`ANTHROPIC_${name}`, undefined);
});
afterEach(() => vi.unstubAllEnvs());

const usage = { input_tokens: 10, output_tokens: 5 };
const message = (stop_reason: string, ...content: object[]) => json({ content, stop_reason, usage });

async function replyTo(responder: Responder, overrides?: Partial<ModelRequest>) {
  const { baseURL } = await loopback(responder);
  return anthropic({ baseURL }).generate(request(overrides));
}

async function sent(overrides: Partial<ModelRequest>, options?: AnthropicOptions) {
  const { fetch, requests } = await loopback(answering(messages));
  await anthropic({ fetch, apiKey: "key", cache: false, ...options }).generate(request(overrides));
  return requests[0]?.body;
}

describe("conformance", () => {
  for (const { name, run } of providerConformance(harnessFor(messages, anthropic))) it(name, run);
});

describe("keys", () => {
  it("come from the environment for Anthropic itself, and a missing one is named", async () => {
    const { fetch, requests } = await loopback(answering(messages));
    const provider = anthropic({ fetch });

    const refused = provider.generate(request());
    await expect(refused).rejects.toMatchObject({
      kind: "auth",
      message: expect.stringContaining("ANTHROPIC_API_KEY"),
    });
    vi.stubEnv("ANTHROPIC_API_KEY", "from-env");
    await provider.generate(request());

    expect(requests).toMatchObject([{ url: "/v1/messages", headers: { authorization: "Bearer from-env" } }]);
  });

  it.each([
    [undefined, undefined],
    ["mine", "Bearer mine"],
  ])("from the environment never reach another server (apiKey: %s)", async (apiKey, authorization) => {
    for (const name of ["API_KEY", "AUTH_TOKEN", "WORKSPACE_ID"]) vi.stubEnv(`ANTHROPIC_${name}`, "ambient");
    vi.stubEnv("ANTHROPIC_CUSTOM_HEADERS", "Authorization: ambient\nX-Api-Key: ambient");
    const { baseURL, requests } = await loopback(answering(messages));

    await anthropic({ baseURL: `${baseURL}/v1`, apiKey }).generate(request());

    expect([requests[0]?.url, requests[0]?.headers.authorization]).toEqual(["/v1/messages", authorization]);
    expect(JSON.stringify(requests)).not.toContain("ambient");
  });
});

describe("replies", () => {
  const thinking = { type: "thinking", thinking: "", signature: "signed" };

  it("go back with their thinking unchanged and in order, bound to what came before", async () => {
    const blocks = [
      thinking,
      { type: "redacted_thinking", data: "sealed" },
      { type: "tool_use", id: "t", name: "look", input: { a: 1 } },
    ];
    const reply = await replyTo(message("tool_use", ...blocks));

    expect(reply.boundToPrefix).toBe(true);
    expect((await sent({ messages: [QUESTION, ...stored(reply)] })).messages[1].content).toEqual(blocks);
  });

  it("that were cut off while thinking are left out of the next request", async () => {
    const reply = await replyTo(message("max_tokens", thinking));

    expect(reply.finish).toBe("length");
    expect((await sent({ messages: [QUESTION, ...stored(reply), QUESTION] })).messages).toHaveLength(1);
  });

  it("are continued after a pause, and both parts are counted", async () => {
    const first = { type: "text", text: "One, " };
    const { baseURL, requests } = await loopback(
      message("pause_turn", first),
      message("end_turn", { ...first, text: "two." }),
    );

    const reply = await anthropic({ baseURL }).generate(request());

    expect(reply).toEqual({
      content: [first, { ...first, text: "two." }],
      finish: "stop",
      usage: { inputTokens: 20, outputTokens: 10 },
    });
    expect(requests[1]?.body.messages[1]).toEqual({ role: "assistant", content: [first] });
  });

  it.each([
    ["schema_enforcement_failed", "bad_reply"],
    ["model_context_window_exceeded", "context_overflow"],
    ["pause_turn", "server"],
  ])("that always end in %s fail as %s, but are counted", async (reason, kind) => {
    const failure = replyTo(message(reason, { type: "tool_use", id: "t", name: "look", input: {} }));

    await expect(failure).rejects.toMatchObject({ kind, usage: { inputTokens: expect.any(Number) } });
  });

  const start = {
    type: "message_start",
    message: { usage: { ...usage, cache_read_input_tokens: 100, cache_creation_input_tokens: 20 } },
  };

  it("have cumulative usage, in which null changes nothing", async () => {
    const later = {
      input_tokens: null,
      cache_read_input_tokens: 100,
      cache_creation_input_tokens: null,
      output_tokens: 9,
    };
    const reply = await replyTo(
      sse(start, { type: "message_delta", delta: { stop_reason: "end_turn" }, usage: later }),
      STREAMED,
    );

    expect(reply.usage).toEqual({ inputTokens: 130, outputTokens: 9, cacheReadTokens: 100, cacheWriteTokens: 20 });
  });

  it("that fail midway carry the usage so far", async () => {
    const failure = replyTo(sse(start, messages.overloaded), STREAMED);

    await expect(failure).rejects.toMatchObject({ kind: "server", status: undefined, usage: { inputTokens: 130 } });
  });
});

describe("requests", () => {
  const said = (text: string): Message => ({ role: "assistant", model: "a/b", content: [{ type: "text", text }] });

  it.each([
    [undefined, { type: "ephemeral" }],
    ["1h", { type: "ephemeral", ttl: "1h" }],
    [false, undefined],
  ] as const)("with cache %s mark the system prompt and the last two user turns", async (cache, mark) => {
    const body = await sent(
      { system: "Be brief.", messages: [QUESTION, said("a"), QUESTION, said("b"), QUESTION] },
      { cache },
    );
    const marks = [body.system, ...body.messages.map((turn: Message) => turn.content)].map(
      ([block]) => block.cache_control,
    );

    expect(marks).toEqual([mark, undefined, undefined, mark, undefined, mark]);
  });

  it("are valid for any history, and only ever grow, which signed thinking depends on", async () => {
    const text = fc.constantFrom("", " ", "hi");
    const call = fc.record({
      wireId: fc.constantFrom(undefined, "a", "b.c:0", "call00001"),
      arguments: fc.constantFrom("{}", "{"),
    });
    const steps = fc.array(fc.oneof(text, fc.tuple(text, fc.array(call, { maxLength: 2 }))), {
      minLength: 1,
      maxLength: 6,
    });
    const property = fc.asyncProperty(steps, async (all) => {
      const history = all.flatMap((step, turn): Message[] => {
        if (typeof step === "string") return [{ role: "user", content: step }];
        const calls = step[1].map(
          (each, at) => ({ ...each, type: "tool_call", id: `c${turn}_${at}`, name: "look" }) as const,
        );
        const results = calls.map(
          ({ id, wireId }) => ({ role: "tool", callId: id, wireId, name: "look", content: step[0] }) as const,
        );
        return [{ role: "assistant", model: "a/b", content: [{ type: "text", text: step[0] }, ...calls] }, ...results];
      });
      const before = (await sent({ messages: history })).messages;
      const after = (await sent({ messages: [...history, said("Done."), QUESTION] })).messages;
      expect(after.slice(0, -2)).toEqual(before);
    });
    await fc.assert(property, { seed: 11, numRuns: 40 });
  });

  it("carry media as blocks of the right kind", async () => {
    const url = "https://example.com/a.pdf";
    const content = [
      image({ mediaType: "image/jpg", url: "data:image/jpg;base64,AAAA" }),
      file({ mediaType: "application/pdf", url }),
    ];

    expect((await sent({ messages: [{ role: "user", content }] })).messages[0].content).toEqual([
      { type: "image", source: { type: "base64", media_type: "image/jpeg", data: "AAAA" } },
      { type: "document", source: { type: "url", url } },
    ]);
  });

  it("ask for a stream though nobody follows it", async () => {
    expect(await sent({ maxTokens: 64_000 })).toMatchObject({ max_tokens: 64_000, stream: true });
    expect((await sent({})).stream).toBe(true);
  });

  it.each([
    ["claude-haiku-4-5", 0.5],
    ["claude-opus-4-7", undefined],
    ["claude-fable-5-1", undefined],
  ])("give %s a temperature of %s", async (model, temperature) => {
    expect((await sent({ model, temperature: 0.5 })).temperature).toBe(temperature);
  });

  it("put an output schema beside the effort, with its bounds in words", async () => {
    const output = { type: "object", properties: { age: { type: "integer", minimum: 0 } } };
    const body = await sent({ output }, { extraBody: { output_config: { effort: "low" } } });

    const properties = { age: { type: "integer", description: '{"minimum":0}' } };
    const schema = { type: "object", properties, required: [], additionalProperties: false };
    expect(body.output_config).toEqual({ effort: "low", format: { type: "json_schema", schema } });
  });

  it.each([
    ["recursion", { next: { $ref: "#" } }],
    ["a record", { scores: { type: "object", additionalProperties: { type: "number" } } }],
    ["25 optional properties", Object.fromEntries(Array.from({ length: 25 }, (_, at) => [`p${at}`, { type: "null" }]))],
  ])("spell out an output schema with %s", async (_, properties) => {
    const output = { type: "object", properties };
    const body = await sent({ output });

    expect(body.output_config).toBeUndefined();
    expect(body.system[0].text).toContain(JSON.stringify(output));
  });
});
