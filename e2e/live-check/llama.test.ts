import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { emptyProject } from "../../packages/cli/test/cli.js";
import { hasLlama, startLlama } from "../llama/llama-server.js";

describe.skipIf(!hasLlama)("nonoka check --live against a real llama.cpp server", () => {
  let server: Awaited<ReturnType<typeof startLlama>>;
  beforeAll(async () => {
    server = await startLlama();
  });
  afterAll(() => server?.stop());

  // The tiny model makes a call when it has tools, and otherwise says "ok". It can pass no probe.
  it.each([
    ["Chat Completions", { type: "openai", api: "chat" }, "/v1"],
    ["Responses", { type: "openai", api: "responses" }, "/v1"],
    ["Messages", { type: "anthropic" }, ""],
  ])("blames the model for its answers and the server for the image, over %s", async (_, protocol, path) => {
    const { write, run } = emptyProject();
    // The server now and then drops a connection that is used again.
    const local = { ...protocol, base_url: server.url + path, api_key: "none", headers: { connection: "close" } };
    write("nonoka.json", JSON.stringify({ providers: { local }, agent: { model: "local/tiny" } }));

    const { code, stdout, stderr } = await run("check", "--live", "--yes", "--json", "--max-tokens", "200");

    expect(code, stderr).toBe(1);
    const [{ probes, requests, usage, limits }] = JSON.parse(stdout).models;
    expect(probes).toMatchObject([
      { name: "stream", status: "wrong_answer", answer: "ok" },
      { name: "tool_call", status: "wrong_answer", summary: expect.stringMatching(/called the tool|wrong argument/) },
      { name: "error_result", status: "wrong_answer", summary: expect.stringContaining("called the tool") },
      { name: "image", status: "refused", error: expect.stringContaining("image input is not supported") },
      { name: "structured_output", status: "wrong_answer" },
    ]);
    for (const [used, most] of [
      [requests, limits.requests],
      [usage.inputTokens, limits.inputTokens],
      [usage.outputTokens, limits.outputTokens],
    ]) {
      expect(used).toBeGreaterThan(0);
      expect(used).toBeLessThanOrEqual(most);
    }
  });
});
