import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { McpServerConfig } from "@nonoka/mcp";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { everythingOverHttp } from "../test/everything-over-http.js";
import { agentThatCalls, here, official, pendingOf, run, scratchFolder, started } from "../test/harness.js";

const node = (...args: string[]) => ({ command: process.execPath, args });

async function everything(type: "stdio" | "http" | "sse") {
  if (type !== "stdio") {
    const { url, killAndStartAgain } = await everythingOverHttp(type);
    return { config: { type, url } as McpServerConfig, kill: killAndStartAgain };
  }
  const pidFile = join(scratchFolder(), "pid");
  const args = [
    "-c",
    'echo $$ > "$1"; shift; exec "$@"',
    "sh",
    pidFile,
    process.execPath,
    official("server-everything"),
  ];
  return {
    config: { command: "sh", args },
    kill: async () => void process.kill(Number(readFileSync(pidFile, "utf8")), "SIGKILL"),
  };
}

describe.each(["stdio", "http", "sse"] as const)("server-everything over %s", (type) => {
  it("gives the model text, images, structured content and resources, and the stream its progress", async () => {
    const mcp = await started({ all: (await everything(type)).config });
    const { runner, agent, seen, texts } = agentThatCalls(
      mcp,
      ["all__echo", { message: "你好" }],
      ["all__get-tiny-image"],
      ["all__get-structured-content", { location: "Chicago" }],
      ["all__get-resource-reference", { resourceType: "Text", resourceId: 1 }],
      ["all__get-resource-links", { count: 1 }],
      ["all__trigger-long-running-operation", { duration: 0.3, steps: 3 }],
    );

    const stream = runner.runReactStream(agent, "Go");
    const progress = [];
    for await (const event of stream) if (event.type === "tool_progress") progress.push(event.message);

    expect(await stream.result).toMatchObject({ status: "completed" });
    const [echo, , weather, resource, link] = texts();
    expect(echo).toBe("Echo: 你好");
    expect(seen()[1]?.content).toContainEqual({
      type: "image",
      mediaType: "image/png",
      data: expect.stringMatching(/^iVBOR/),
    });
    expect(Object.keys(JSON.parse(weather ?? ""))).toEqual(["temperature", "conditions", "humidity"]);
    expect(resource).toContain("[Resource demo://resource/dynamic/text/1]\nResource 1");
    expect(link).toContain('"uri":"demo://resource/dynamic/');
    expect(progress.slice(0, 2)).toEqual(["1 of 3", "2 of 3"]);
  });

  it("comes back from a kill during a call, which is in doubt, and the same agent goes on", async () => {
    const { config, kill } = await everything(type);
    const mcp = await started({ all: config });
    const before = mcp.list();
    const { runner, agent, texts } = agentThatCalls(
      mcp,
      ["all__trigger-long-running-operation", { duration: 600, steps: 6000 }],
      ["all__get-sum", { a: 2, b: 3 }],
    );

    const stream = runner.runReactStream(agent, "Go");
    let killed: Promise<void> | undefined;
    for await (const event of stream) if (event.type === "tool_progress") killed ??= kill();
    await killed;
    const paused = await stream.result;
    const lost = pendingOf(paused);
    expect(lost).toMatchObject({
      kind: "in_doubt",
      reason: expect.stringContaining('MCP server "all" did not answer'),
    });

    await vi.waitFor(() => expect(mcp.server("all").status().state).toBe("ready"), 40_000);
    const resumed = await runner.resume(agent, paused.sessionId, { decisions: { [lost.id]: { type: "reject" } } });
    expect(resumed.status).toBe("completed");
    expect(texts()[1]).toBe("The sum of 2 and 3 is 5.");
    expect(mcp.list()).toBe(before);
  });
});

describe("server-everything", () => {
  it("is found to speak SSE when its settings give no type", async () => {
    const { url } = await everythingOverHttp("sse");
    const { texts } = await run(await started({ all: { url } }), ["all__echo", { message: "hi" }]);
    expect(texts()).toEqual(["Echo: hi"]);
  });

  it("has only its own settings and the safe defaults in its environment", async () => {
    vi.stubEnv("OPENAI_API_KEY", "our-own-key");
    onTestFinished(() => void vi.unstubAllEnvs());
    const mcp = await started({ all: { ...node(official("server-everything")), env: { GIVEN: "yes" } } });

    const { texts } = await run(mcp, ["all__get-env"]);

    const safe = ["HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER"].map((name) => [name, process.env[name]]);
    expect(JSON.parse(texts()[0] ?? "")).toEqual({ ...Object.fromEntries(safe), GIVEN: "yes" });
  });
});

describe("server-filesystem", () => {
  it("reads freely, writes only after approval, and flags a refusal as an error", async () => {
    const folder = scratchFolder();
    const path = join(folder, "note.txt");
    writeFileSync(path, "old");
    const mcp = await started({
      files: { ...node(official("server-filesystem"), folder), trusted: true, needsApproval: "writes" },
    });

    const { result, runner, agent, seen, texts } = await run(
      mcp,
      ["files__read_text_file", { path }],
      ["files__write_file", { path, content: "new" }],
      ["files__read_text_file", { path: join(folder, "missing.txt") }],
    );
    const write = pendingOf(result);
    expect(write).toMatchObject({ kind: "approval", tool: "files__write_file" });
    expect(readFileSync(path, "utf8")).toBe("old");

    await runner.resume(agent, result.sessionId, { decisions: { [write.id]: { type: "approve" } } });
    expect(readFileSync(path, "utf8")).toBe("new");
    expect(texts()[0]).toBe('{"content":"old"}');
    expect(seen()[2]).toMatchObject({ isError: true, content: expect.stringContaining("ENOENT") });
    expect(mcp.server("files").status().problems).toEqual([]);
  });

  it("sends an image once, as an image", async () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, "a.png"), "pixels and more pixels");
    const mcp = await started({ files: node(official("server-filesystem"), folder) });

    const { seen, texts } = await run(mcp, ["files__read_media_file", { path: join(folder, "a.png") }]);

    const data = btoa("pixels and more pixels");
    expect(seen()[0]?.content).toContainEqual({ type: "image", mediaType: "image/png", data });
    expect(texts()[0]).not.toContain(data);
  });
});

it("keeps a graph in server-memory", async () => {
  const env = { MEMORY_FILE_PATH: join(scratchFolder(), "graph.jsonl") };
  const mcp = await started({ memory: { ...node(official("server-memory")), env } });
  const entities = [{ name: "Order 7", entityType: "order", observations: ["refunded"] }];

  const { texts } = await run(
    mcp,
    ["memory__create_entities", { entities }],
    ["memory__search_nodes", { query: "refunded" }],
  );

  expect(JSON.parse(texts()[1] ?? "")).toEqual({ entities, relations: [] });
  expect(readFileSync(env.MEMORY_FILE_PATH, "utf8")).toContain("Order 7");
});

it("calls a server on the v2 SDK", async () => {
  const mcp = await started({ v2: node(here("v2-server.mjs")) });
  const [add] = mcp.list();

  const { texts } = await run(mcp, [add?.name ?? "", { a: 2, b: 3 }]);

  expect(add?.name).toMatch(/^v2__math_add_/);
  expect(texts()).toEqual(['{"sum":5}']);
});

describe("the official client conformance suite", () => {
  it.each([
    ["initialize", ["mcp-client-initialization"]],
    ["tools_call", ["tool-add-numbers"]],
    ["sse-retry", ["client-sse-graceful-reconnect", "client-sse-last-event-id"]],
    ...[
      "metadata-default",
      "metadata-var1",
      "metadata-var2",
      "metadata-var3",
      "scope-from-www-authenticate",
      "scope-from-scopes-supported",
      "scope-omitted-when-undefined",
      "token-endpoint-auth-basic",
      "token-endpoint-auth-post",
      "token-endpoint-auth-none",
      "pre-registration",
      "2025-03-26-oauth-metadata-backcompat",
      "2025-03-26-oauth-endpoint-fallback",
      "client-credentials-basic",
    ].map((name) => [`auth/${name}`, ["token-request"]]),
    ["auth/resource-mismatch", ["resource-mismatch-rejected"], { mustGiveUp: true }],
    ["auth/scope-retry-limit", ["scope-retry-limit"], { mustGiveUp: true }],
  ])("passes %s", (scenario, required, { mustGiveUp = false } = {}) => {
    const output = scratchFolder();
    const args = [
      official("conformance"),
      "client",
      "--command",
      "node conformance-client.mjs",
      "--scenario",
      scenario,
      "-o",
      output,
    ];
    const env = { ...process.env, XDG_STATE_HOME: scratchFolder() };
    const { stderr } = spawnSync(process.execPath, args, { cwd: here("."), env, encoding: "utf8" });
    const report = readdirSync(output, { recursive: true, encoding: "utf8" }).find((name) =>
      name.endsWith("checks.json"),
    );

    const checks: { id: string; status: string; details?: { tooEarly?: boolean } }[] = JSON.parse(
      readFileSync(join(output, report ?? ""), "utf8"),
    );
    // A busy machine can make a reconnection late, but never early.
    const faults = checks.filter(
      ({ status, details }) => /FAILURE|WARNING/.test(status) && details?.tooEarly !== false,
    );
    expect(faults).toEqual([]);
    expect(checks.filter(({ status }) => status === "SUCCESS").map(({ id }) => id)).toEqual(
      expect.arrayContaining(required),
    );
    expect(stderr).not.toMatch(/timed out/i);
    expect(/Client exited with code/i.test(stderr)).toBe(mustGiveUp);
  });
});
