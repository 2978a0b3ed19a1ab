import { inspect } from "node:util";
import { providerConformance } from "@nonoka/testing";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { chat, chunk } from "../../testing/test/provider-backends/chat.js";
import { answering, harnessFor } from "../../testing/test/provider-backends/harness.js";
import { frames, json, loopback, request, STREAMED } from "../../testing/test/provider-backends/loopback.js";
import { responses } from "../../testing/test/provider-backends/responses.js";
import { type OpenAIOptions, openai } from "./index.js";

beforeEach(() => {
  for (const name of ["API_KEY", "BASE_URL", "CUSTOM_HEADERS"]) vi.stubEnv(`OPENAI_${name}`, undefined);
});
afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

describe.each([
  ["chat", chat],
  ["responses", responses],
] as const)("conformance on %s", (api, protocol) => {
  for (const { name, run } of providerConformance(harnessFor(protocol, (settings) => openai({ api, ...settings })))) {
    it(name, run);
  }
});

describe("keys and addresses", () => {
  it("speaks Responses to OpenAI, with the key from the environment", async () => {
    vi.stubEnv("OPENAI_API_KEY", " from-env\n");
    const { fetch, requests } = await loopback(answering(responses));

    await openai({ fetch }).generate(request({ cacheKey: "session-1" }));

    expect(requests).toMatchObject([
      { url: "/v1/responses", headers: { authorization: "Bearer from-env" }, body: { prompt_cache_key: "session-1" } },
    ]);
  });

  it.each([
    [undefined, undefined],
    ["mine", "Bearer mine"],
  ])("gives another server nothing from the environment (apiKey: %s)", async (apiKey, authorization) => {
    for (const name of ["API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"]) vi.stubEnv(`OPENAI_${name}`, "ambient");
    vi.stubEnv("OPENAI_CUSTOM_HEADERS", "Authorization: ambient\nX-Gateway-Key: ambient");
    const { baseURL, requests } = await loopback(answering(chat));

    await openai({ baseURL, apiKey }).generate(request({ cacheKey: "ambient" }));

    expect(requests[0]?.url).toBe("/chat/completions");
    expect(requests[0]?.headers.authorization).toBe(authorization);
    expect(JSON.stringify(requests)).not.toContain("ambient");
  });

  it("follows OPENAI_BASE_URL, with the key that is set beside it", async () => {
    const { baseURL, requests } = await loopback(answering(chat));
    vi.stubEnv("OPENAI_BASE_URL", `${baseURL}/v1/`);
    vi.stubEnv("OPENAI_API_KEY", "from-env");

    await openai().generate(request());

    expect(requests).toMatchObject([{ url: "/v1/chat/completions", headers: { authorization: "Bearer from-env" } }]);
  });

  it("names the variable when there is no key, and sends nothing", async () => {
    const { fetch, requests } = await loopback(answering(responses));
    const provider = openai({ fetch });

    await expect(provider.generate(request())).rejects.toMatchObject({
      kind: "auth",
      message: expect.stringContaining("Set OPENAI_API_KEY"),
    });
    expect(requests).toEqual([]);
  });

  it("sends the headers, the query and the extra fields that it is given", async () => {
    const { baseURL, requests } = await loopback(answering(responses));
    const extraBody = { text: { verbosity: "low" }, include: null };
    const provider = openai({ api: "responses", baseURL: `${baseURL}/v1?v=2`, headers: { "Api-Key": "k" }, extraBody });

    await provider.generate(request({ output: { type: "object" } }));

    expect(requests).toMatchObject([
      { url: "/v1/responses?v=2", headers: { "api-key": "k" }, body: { text: { verbosity: "low", format: {} } } },
    ]);
    expect(requests[0]?.body).not.toHaveProperty("include");
  });

  it("hides keys that a server quotes in any error", async () => {
    const { baseURL } = await loopback(json({ message: "Bad request from hunter22 and swordfish" }, 400));
    const provider = openai({ baseURL, apiKey: "hunter22", headers: { "x-key": "Token swordfish" } });

    const error = await provider.generate(request()).catch((thrown) => thrown);

    expect(error.message).toBe("HTTP 400: Bad request from [hidden] and [hidden]");
    expect(inspect(error, { depth: 8 })).not.toMatch(/hunter22|swordfish/);
  });

  it.each([
    [{ baseUrl: "http://127.0.0.1" }, 'unknown option "baseUrl"'],
    [{ baseURL: "" }, "http:// or https://"],
    [{ baseURL: "localhost:11434" }, "http:// or https://"],
    [{ api: "Completions" }, "responses or chat"],
    [{ idleTimeoutMs: 0 }, "idleTimeoutMs"],
    [{ headers: { key: "a\nb" } }, 'header "key"'],
    [{ extraBody: { stream: true } }, "Remove it from extraBody"],
  ])("refuses the options %j", (options, message) => {
    expect(() => openai(options as OpenAIOptions)).toThrow(message);
  });
});

describe("failures", () => {
  it.each([
    [400, { object: "error", message: "Prompt is over the maximum context length" }, "context_overflow"],
    [400, [{ error: { code: 400, message: "API key not valid." } }], "auth"],
    [402, { error: "Pay up" }, "quota"],
    [404, { detail: "Not Found" }, "invalid_request"],
    [408, {}, "network"],
    [429, { error: { message: "Too many tokens: reduce the length or wait" } }, "rate_limit"],
    [502, "<html>Bad gateway</html>", "server"],
    [200, { error: { code: 429, message: "Busy upstream" } }, "rate_limit"],
    [200, "<html>Welcome</html>", "server"],
    [200, { choices: [{ message: { content: "Ha" }, finish_reason: "error" }] }, "server"],
  ])("takes status %i with %j for %s", async (status, body, kind) => {
    const { baseURL } = await loopback(json(body, status));

    await expect(openai({ baseURL }).generate(request())).rejects.toMatchObject({ name: "ModelError", kind });
  });

  it.each([
    [{ "retry-after-ms": "1500", "retry-after": "9" }, 1500],
    [{ "retry-after": "Tue, 01 Jan 2030 00:02:00 GMT" }, 120_000],
    [{ "retry-after": "soon" }, undefined],
  ])("reads %j as a wait of %s ms", async (headers, retryAfterMs) => {
    vi.setSystemTime("2030-01-01T00:00:00Z");
    const { baseURL } = await loopback(json({}, 429, headers));

    await expect(openai({ baseURL }).generate(request())).rejects.toMatchObject({ retryAfterMs });
  });

  it("takes a server that cannot see images for a bad request, not an outage, and names the fix", async () => {
    const { baseURL } = await loopback(json({ error: { code: 500, message: "image input is not supported" } }, 500));

    await expect(openai({ baseURL }).generate(request())).rejects.toMatchObject({
      kind: "invalid_request",
      message: expect.stringContaining("images: false"),
    });
  });

  it("says why it could not connect", async () => {
    const { baseURL, close } = await loopback();
    close();

    const failure = openai({ baseURL }).generate(request());

    await expect(failure).rejects.toMatchObject({ kind: "network", message: expect.stringContaining("ECONNREFUSED") });
  });

  it("gives up on a server that never sends its headers", async () => {
    const { baseURL } = await loopback(() => {});

    await expect(openai({ baseURL, idleTimeoutMs: 50 }).generate(request())).rejects.toThrow("silent for 50 ms");
  });

  it("waits for a slow stream as long as keep-alive comments arrive", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const pieces = [": wait\n\n", ": wait\n\n", frames([chunk({ content: "Hi." }, "stop")])];
    const body = new ReadableStream({
      async pull(controller) {
        await new Promise((resolve) => setTimeout(resolve, 600));
        const piece = pieces.shift();
        if (piece) controller.enqueue(Buffer.from(piece));
        else controller.close();
      },
    });
    const provider = openai({ apiKey: "key", api: "chat", idleTimeoutMs: 1000, fetch: async () => new Response(body) });

    const reply = provider.generate(request(STREAMED));
    await vi.advanceTimersByTimeAsync(3000);

    expect((await reply).content).toEqual([{ type: "text", text: "Hi." }]);
  });
});

describe("structured output", () => {
  const sent = async (output: Record<string, unknown>) => {
    const { fetch, requests } = await loopback(answering(responses));
    await openai({ fetch, apiKey: "key" }).generate(request({ output, system: "Be brief." }));
    return requests[0]?.body;
  };
  const object = (properties: object, required = Object.keys(properties)) => ({ type: "object", properties, required });

  it("closes a schema so that the server can enforce it", async () => {
    const body = await sent(
      object({ not: { type: "string", minLength: 2 }, b: { oneOf: [object({ c: { type: "null" } })] } }),
    );

    expect(body.text.format).toEqual({
      type: "json_schema",
      name: "output",
      strict: true,
      schema: {
        ...object({
          not: { type: "string", description: '{"minLength":2}' },
          b: { anyOf: [{ ...object({ c: { type: "null" } }), additionalProperties: false }] },
        }),
        additionalProperties: false,
      },
    });
  });

  it.each([
    ["an optional property", object({ a: { type: "string" } }, [])],
    ["a record", object({ a: { type: "object", additionalProperties: { type: "number" } } })],
    ["a tuple", object({ a: { type: "array", prefixItems: [{ type: "number" }], items: {} } })],
    ["a value of any type", object({ a: {} })],
  ])("sends a schema with %s unchanged, and not as strict", async (_, schema) => {
    expect((await sent(schema)).text.format).toEqual({ type: "json_schema", name: "output", strict: false, schema });
  });

  it("spells out a schema whose root is not an object", async () => {
    const body = await sent({ type: "array" });

    expect(body.text).toBeUndefined();
    expect(body.instructions).toMatch(/^Be brief\..*\{"type":"array"\}$/s);
  });

  it("claims it only for OpenAI's own models, unless told", () => {
    const claim = (model: string, options?: OpenAIOptions) => openai(options).capabilities?.(model).structuredOutput;
    const baseURL = "http://127.0.0.1/v1";

    expect([claim("gpt-5"), claim("gpt-4-turbo"), claim("gpt-5", { baseURL })]).toEqual([true, false, undefined]);
    expect(claim("qwen3", { baseURL, capabilities: () => ({ structuredOutput: true }) })).toBe(true);
  });

  it("does not let a schema keep an unknown server's model from calling tools", async () => {
    const { baseURL, requests } = await loopback(answering(chat));
    const asked = { output: object({}), tools: [{ name: "look", description: "", inputSchema: {} }] };

    await openai({ baseURL }).generate(request(asked));
    await openai({ baseURL }).generate(request({ ...asked, toolChoice: "none" }));

    expect(requests.map(({ body }) => body.response_format?.type)).toEqual([undefined, "json_schema"]);
  });
});
