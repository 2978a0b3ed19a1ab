import { createAnthropic } from "@ai-sdk/anthropic";
import { createAnthropic as createVersion2 } from "@ai-sdk/anthropic-v2";
import { createAnthropic as createVersion4 } from "@ai-sdk/anthropic-v4";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { image } from "@nonoka/core";
import { providerConformance } from "@nonoka/testing";
import { afterEach, describe, expect, it, vi } from "vitest";
import { answering, harnessFor } from "../../testing/test/provider-backends/harness.js";
import { loopback, QUESTION, request, STREAMED, sse, stored } from "../../testing/test/provider-backends/loopback.js";
import { messages } from "../../testing/test/provider-backends/messages.js";
import { aiSdk } from "./index.js";

afterEach(() => vi.unstubAllEnvs());

describe.each([
  ["v2", createVersion2],
  ["v3", createAnthropic],
  ["v4", createVersion4],
])("conformance on specification %s", (version, create) => {
  const harness = harnessFor(
    messages,
    ({ idleTimeoutMs, ...settings }) => aiSdk(create(settings), { idleTimeoutMs }),
    "claude-haiku-4-5",
  );
  const exceptions = {
    "keeps the tools in a request that forbids calling them": "@ai-sdk/anthropic removes them itself.",
  };

  it("is tested with a package of that version", () => expect(create()("any").specificationVersion).toBe(version));
  for (const { name, run } of providerConformance({ ...harness, exceptions })) it(name, run);
});

describe("with Gemini", () => {
  const model = "gemini-3-pro";
  const candidate = (parts: object[], finishReason?: string) => ({
    candidates: [{ content: { role: "model", parts }, finishReason }],
    usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 4, thoughtsTokenCount: 6, totalTokenCount: 20 },
  });
  const done = sse(candidate([{ text: "Done." }], "STOP"));
  const google = (baseURL: string) => createGoogleGenerativeAI({ baseURL, apiKey: "key" });

  it("routes by the provider's name, and sends a call's signature back", async () => {
    const call = { functionCall: { name: "look", args: { id: 7 } }, thoughtSignature: "signed" };
    const { baseURL, requests } = await loopback(sse(candidate([call], "STOP")), done);
    const provider = aiSdk(google(baseURL));

    const reply = await provider.generate(request({ model, ...STREAMED }));
    await provider.generate(request({ model, messages: [QUESTION, ...stored(reply)] }));

    expect(provider.name).toBe("google");
    expect(reply).toMatchObject({ finish: "tool_calls", usage: { inputTokens: 10, outputTokens: 10 } });
    expect(requests[1]).toMatchObject({
      url: `/models/${model}:streamGenerateContent?alt=sse`,
      body: { contents: [{}, { parts: [call] }, {}] },
    });
  });

  it("fails on a stream that breaks off, though the package reports a finish", async () => {
    const { baseURL } = await loopback(sse(candidate([{ text: "It le" }])));

    const failure = aiSdk(google(baseURL)).generate(request({ model, ...STREAMED }));

    await expect(failure).rejects.toMatchObject({ kind: "network", usage: { inputTokens: 10 } });
  });

  it("passes on providerOptions and the output schema", async () => {
    const { baseURL, requests } = await loopback(done);
    const thinkingConfig = { thinkingLevel: "low" };
    const output = { type: "object", properties: { verdict: { type: "string" } }, required: ["verdict"] };

    await aiSdk(google(baseURL), { providerOptions: { google: { thinkingConfig } } }).generate(
      request({ model, output }),
    );

    expect(requests[0]?.body.generationConfig).toMatchObject({ thinkingConfig, responseMimeType: "application/json" });
    expect(requests[0]?.raw).toContain("verdict");
  });

  it("serves a single model only under its own id", async () => {
    const { baseURL } = await loopback(done);
    const provider = aiSdk(google(baseURL)(model));

    expect((await provider.generate(request({ model }))).content).toMatchObject([{ text: "Done." }]);
    await expect(provider.generate(request({ model: "other" }))).rejects.toThrow(`only the model "${model}"`);
  });
});

it("hands a URL to a vendor that fetches it, and otherwise says that it was left out", async () => {
  const { baseURL, requests } = await loopback(answering(messages));
  const content = ["https://example.com/a.png", "ftp://example.com/b.png"].map((url) =>
    image({ mediaType: "image/png", url }),
  );

  await aiSdk(createAnthropic({ baseURL, apiKey: "key" })).generate(
    request({ model: "claude-haiku-4-5", messages: [{ role: "user", content }] }),
  );

  expect(requests[0]?.body.messages[0].content).toMatchObject([
    { source: { type: "url", url: "https://example.com/a.png" } },
    { text: expect.stringContaining("Left out") },
  ]);
});

it("names the variable of a missing key", async () => {
  vi.stubEnv("GOOGLE_GENERATIVE_AI_API_KEY", undefined);
  const { baseURL } = await loopback();

  await expect(aiSdk(createGoogleGenerativeAI({ baseURL })).generate(request())).rejects.toMatchObject({
    kind: "auth",
    message: expect.stringContaining("GOOGLE_GENERATIVE_AI_API_KEY"),
  });
});

it("refuses an address, which belongs to the AI SDK provider", () => {
  // @ts-expect-error: not an option
  expect(() => aiSdk(createAnthropic(), { baseURL: "http://127.0.0.1" })).toThrow('no option "baseURL"');
});

it("refuses other specifications, and things that are not language models", () => {
  const old = Object.assign(createAnthropic()("any"), { specificationVersion: "v1" });

  expect(() => aiSdk(old)).toThrow("follows specification v1");
  expect(() => aiSdk(() => old)).toThrow("supports v2, v3 and v4");
  // @ts-expect-error: a model's name is not a model
  expect(() => aiSdk("google/gemini")).toThrow("takes an AI SDK provider");
});
