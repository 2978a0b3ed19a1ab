import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { emptyProject } from "../../packages/cli/test/cli.js";
import { openai } from "../../packages/provider-openai/dist/index.js";
import { callsOf, request } from "../../packages/testing/test/provider-backends/loopback.js";
import { hasLlama, startLlama } from "./llama-server.js";

const TOOL = `
import { appendFileSync } from "node:fs";
import { tool } from "@nonoka/core";
import { z } from "zod";

export const paint = tool({
  name: "paint",
  description: "Paint the wall.",
  parameters: z.object({ colour: z.enum(["green"]) }),
  run: ({ colour }) => appendFileSync("effects.log", colour + "\\n"),
});
`;

describe.skipIf(!hasLlama)("a real llama.cpp server", () => {
  let server: Awaited<ReturnType<typeof startLlama>>;
  beforeAll(async () => {
    server = await startLlama();
  });
  afterAll(() => server?.stop());

  it.each([
    ["Chat Completions", { type: "openai", api: "chat" }, "/v1"],
    ["Responses", { type: "openai", api: "responses" }, "/v1"],
    ["Messages", { type: "anthropic" }, ""],
  ])("completes a tool call of nonoka run over %s", async (_, protocol, path) => {
    const { write, run, effects } = emptyProject();
    // The server now and then drops a connection that is used again.
    const local = { ...protocol, base_url: server.url + path, api_key: "none", headers: { connection: "close" } };
    write("tools.ts", TOOL);
    write(
      "nonoka.json",
      JSON.stringify({ providers: { local }, agent: { model: "local/tiny", tools: ["./tools.ts:paint"] } }),
    );

    const { code, stdout, stderr } = await run("run", "Paint the wall.");

    expect({ code, stdout }, stderr).toEqual({ code: 0, stdout: "ok\n" });
    expect(effects()).toEqual(["green"]);
    expect(stderr).toMatch(/2 model calls · tokens [1-9][\d,]* in, [1-9]\d* out/);
  });

  describe.each(["chat", "responses"] as const)("through openai() on %s", (api) => {
    const provider = () => openai({ api, baseURL: `${server.url}/v1`, headers: { connection: "close" } });

    it("takes a demanded call of a strict tool whose pattern has lookaround", async () => {
      const properties = {
        colour: { type: "string", enum: ["green"] },
        host: { type: "string", pattern: "^(?!-).*$" },
      };
      const inputSchema = { type: "object", properties, required: ["colour"] };
      const tools = [{ name: "paint", description: "Paint the wall.", inputSchema, strict: true }];

      const reply = await provider().generate(request({ tools, toolChoice: "required", maxTokens: 200 }));

      expect(JSON.parse(callsOf(reply)[0]?.[2] ?? "")).toMatchObject({ colour: "green" });
    });

    it("reports a prompt that is too long as an overflow", async () => {
      const reply = provider().generate(request({ messages: [{ role: "user", content: "x".repeat(20_000) }] }));

      await expect(reply).rejects.toMatchObject({ kind: "context_overflow" });
    });
  });
});
