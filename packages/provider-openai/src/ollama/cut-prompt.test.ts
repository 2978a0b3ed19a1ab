import { image, type Message, type ModelRequest, textOf } from "@nonoka/core";
import { expect, it } from "vitest";
import { chunk } from "../../../testing/test/provider-backends/chat.js";
import { json, loopback, type Responder, request, sse } from "../../../testing/test/provider-backends/loopback.js";
import { LOOK } from "../../test/exchange.js";
import { type OpenAIOptions, openai } from "../index.js";

const LONG: Message[] = [{ role: "user", content: "x".repeat(5000) }];
const LOADED = json({
  models: [
    { name: "other:latest", context_length: 99_999 },
    { name: "qwen3:latest", context_length: 4096 },
  ],
});
const TOO_LONG = json({ error: "the input length exceeds the context length" }, 400);
const MISSING = json({}, 404);

const answer = (prompt_tokens: number, completion_tokens = 2, system_fingerprint = "fp_ollama") =>
  sse({ ...chunk({ content: "Hi." }, "stop"), system_fingerprint }, { usage: { prompt_tokens, completion_tokens } });

async function ask(asked: Partial<ModelRequest>, responders: Responder[], options: OpenAIOptions = {}) {
  const { baseURL, requests } = await loopback(...responders);
  // The loopback server answers only requests that have a body.
  const withBody: typeof fetch = (url, init) => fetch(url, { ...init, method: "POST", body: init?.body ?? "{}" });
  const provider = openai({ baseURL: `${baseURL}/llm/v1/`, fetch: withBody, ...options });
  const outcome = await provider.generate(request({ model: "qwen3", ...asked })).catch((error) => error);
  return { outcome, paths: requests.map(({ url }) => url), probe: requests[2]?.body };
}

it("reports an overflow, with its cost and the fix, when Ollama has dropped messages", async () => {
  const { outcome, paths } = await ask({ messages: LONG }, [answer(900), LOADED, TOO_LONG]);

  expect(outcome).toMatchObject({ kind: "context_overflow", usage: { inputTokens: 900 } });
  expect(outcome.message).toMatch(/4096 tokens.*OLLAMA_CONTEXT_LENGTH/);
  expect(paths).toEqual(["/llm/v1/chat/completions", "/llm/api/ps", "/llm/api/chat"]);
});

it("keeps a reply whose prompt fits, after asking about that same prompt", async () => {
  const messages: Message[] = [
    { role: "user", content: [image({ mediaType: "image/png", data: "AAAA" })] },
    { role: "assistant", model: "a/b", content: [{ type: "tool_call", id: "a", name: "look", arguments: '{"n":1}' }] },
    { role: "tool", callId: "a", name: "look", content: "Seen." },
  ];
  const asked = { system: "Be brief.", messages, tools: [LOOK], reasoningEffort: "none" } as const;

  const { outcome, probe } = await ask(asked, [answer(900), LOADED, json({ done: true })]);

  expect([textOf(outcome), outcome.warnings]).toEqual(["Hi.", undefined]);
  expect(probe).toMatchObject({
    truncate: false,
    think: false,
    options: { num_predict: 1 },
    tools: [{ function: { name: "look" } }],
    messages: [
      { role: "system", content: "Be brief." },
      { role: "user", images: ["AAAA"] },
      { role: "assistant", tool_calls: [{ function: { name: "look", arguments: { n: 1 } } }] },
      { role: "tool", content: "Seen.", tool_name: "look" },
    ],
  });
});

it("reports an overflow when the reply outgrew the context", async () => {
  expect((await ask({}, [answer(100, 4000), LOADED])).outcome.kind).toBe("context_overflow");
});

it("checks Responses too, for a provider named after Ollama", async () => {
  const responders = [json({ status: "completed", output: [] }), LOADED, TOO_LONG];

  expect((await ask({ messages: LONG }, responders, { api: "responses", name: "ollama" })).outcome.kind).toBe(
    "context_overflow",
  );
});

it("asks no more than it needs: nothing of other servers or hosted models, and only the size for a short prompt", async () => {
  expect((await ask({ messages: LONG }, [answer(900, 2, "fp_other")])).paths).toHaveLength(1);
  expect((await ask({ messages: LONG, model: "qwen3:480b-cloud" }, [answer(900)])).paths).toHaveLength(1);
  expect((await ask({}, [answer(9), LOADED])).paths).toHaveLength(2);
});

it("fails the attempt when the check fails for a passing reason", async () => {
  expect((await ask({ messages: LONG }, [answer(900), LOADED, json({}, 503)])).outcome.kind).toBe("server");
});

it("behind a proxy that hides Ollama's own API, still sees a large cut, and otherwise says that it cannot tell", async () => {
  const messages: Message[] = [{ role: "user", content: "word ".repeat(5000) }];

  expect((await ask({ messages }, [answer(2050), MISSING])).outcome.kind).toBe("context_overflow");
  expect((await ask({ messages }, [answer(5020), MISSING])).outcome.warnings).toEqual([
    expect.stringContaining("/api/chat"),
  ]);
});
