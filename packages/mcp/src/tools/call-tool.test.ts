import type { McpServerConfig } from "@nonoka/mcp";
import { parsePlan } from "@nonoka/runtime";
import { describe, expect, it } from "vitest";
import { agentThatCalls, pendingOf, quirkyServer, run, started, until } from "../../test/harness.js";

async function serverWith(settings: Partial<McpServerConfig> = {}) {
  const server = quirkyServer();
  return { ...server, mcp: await started({ s: { ...server.config, ...settings } as McpServerConfig }) };
}

async function seenFor(reply: object) {
  const { mcp } = await serverWith();
  return (await run(mcp, ["s__reply", reply])).seen()[0];
}

const text = (value: string) => ({ type: "text", text: value });

describe("a result", () => {
  it("keeps the error flag, with its text, structured data and image", async () => {
    const image = { type: "image", mimeType: "image/png", data: "AAAA" };
    const result = { isError: true, content: [text("Declined"), image], structuredContent: { code: 51 } };

    expect(await seenFor({ result })).toMatchObject({
      isError: true,
      content: [text('{"text":"Declined","structuredContent":{"code":51}}'), { type: "image", data: "AAAA" }],
    });
  });

  it("keeps audio, binary resources and kinds of content that it does not know", async () => {
    const content = [
      { type: "audio", mimeType: "audio/wav", data: "AAAA" },
      { type: "resource", resource: { uri: "file:///a.pdf", mimeType: "application/pdf", blob: "BBBB" } },
      { type: "hologram", depth: 3 },
    ];

    expect((await seenFor({ result: { content } }))?.content).toEqual([
      text('{"type":"hologram","depth":3}'),
      { type: "file", mediaType: "audio/wav", data: "AAAA" },
      { type: "file", mediaType: "application/pdf", data: "BBBB", filename: "file:///a.pdf" },
    ]);
  });

  it("stands though its media is empty, unpadded or has no proper type", async () => {
    const content = [
      { type: "resource", resource: { uri: "file:///a.bin", blob: "" } },
      { type: "image", mimeType: "png", data: "AAA" },
    ];

    expect((await seenFor({ result: { content } }))?.content).toEqual([
      text("[Empty: file:///a.bin (application/octet-stream)]"),
      { type: "file", mediaType: "application/octet-stream", data: "AAA=" },
    ]);
  });

  it("gives a plan structured content to refer into", async () => {
    const { mcp, events } = await serverWith();
    const { runner, agent } = agentThatCalls(mcp);
    const result = { content: [text('{ "id": 7 }')], structuredContent: { id: 7 } };
    const steps = [
      { id: "find", tool: "s__reply", args: { result } },
      { id: "use", tool: "s__pid", args: { order: { $step: "find", path: "id" } } },
    ];

    await runner.runPlan(agent, parsePlan({ objective: "Pass it on", steps }, mcp.list()));

    expect(events("tools/call")[1]?.arguments).toEqual({ order: 7 });
  });

  it("may be large, and one past the limit costs only its own call", async () => {
    const { mcp } = await serverWith();

    const { runner, result } = await run(mcp, ["s__big", { megabytes: 12 }], ["s__big", { megabytes: 65 }]);

    const { messages = [] } = (await runner.getSession(result.sessionId)) ?? {};
    expect(messages.find(({ role }) => role === "tool")?.content === "é".repeat(12 * 1024 * 1024)).toBe(true);
    expect(pendingOf(result).reason).toContain("limit of 64 MB");
    expect((await run(mcp, ["s__pid"])).seen()[0]?.isError).toBeUndefined();
  });
});

describe("a protocol error", () => {
  it("about the arguments is a plain failure", async () => {
    expect(await seenFor({ error: { code: -32602, message: "Bad date", data: { field: "from" } } })).toMatchObject({
      isError: true,
      content: 's__reply failed: MCP server "s" answered with error -32602: Bad date {"field":"from"}.',
    });
  });

  it("about the arguments keeps nested details, without secrets and within a limit", async () => {
    const errors = [{ field: "day", msg: "must be YYYY-MM-DD" }];
    const data = { errors, request: { headers: { authorization: "hunter2" } }, rest: "x ".repeat(10_000) };

    const content = String((await seenFor({ error: { code: -32602, message: "Invalid params", data } }))?.content);

    expect(content).toContain(JSON.stringify(errors));
    expect(content).not.toContain("hunter2");
    expect(content.length).toBeLessThan(4200);
  });

  it("from inside the tool warns that it may have acted", async () => {
    expect((await seenFor({ error: { code: -32000, message: "Oops" } }))?.content).toMatch(
      /Oops\.\nIts effect may have happened/,
    );
  });

  it("from a proxy that lost the real server is in doubt", async () => {
    const { mcp } = await serverWith();
    const { result } = await run(mcp, ["s__reply", { error: { code: -32001, message: "Request timed out" } }]);
    expect(pendingOf(result).kind).toBe("in_doubt");
  });
});

describe("a slow call", () => {
  it("is cancelled at the server and in doubt once it times out", async () => {
    const { mcp, events } = await serverWith({ timeoutMs: 100 });

    const { result } = await run(mcp, ["s__hang"]);

    expect(pendingOf(result)).toMatchObject({ kind: "in_doubt", reason: expect.stringContaining("silent for 100 ms") });
    await until(() => expect(events("notifications/cancelled")).toHaveLength(1));
    expect(events("tools/call")).toHaveLength(1);
  });

  it("is sent again with the same key if the user says that it is idempotent", async () => {
    const { mcp, events } = await serverWith({ tools: { hang: { timeoutMs: 50, execution: { idempotent: true } } } });

    const { idempotencyKey } = pendingOf((await run(mcp, ["s__hang"])).result);

    const sent = { _meta: { "nonoka/idempotencyKey": idempotencyKey } };
    await until(() => expect(events("tools/call")).toMatchObject([sent, sent, sent, sent]));
  });

  it("is reported to the model instead, on request", async () => {
    const { mcp } = await serverWith({ tools: { hang: { timeoutMs: 50, onInDoubt: "report" } } });
    expect((await run(mcp, ["s__hang"])).texts()[0]).toContain("The outcome of s__hang is unknown");
  });

  it("outlives its timeout for as long as it reports progress, none of which is dropped", async () => {
    const { mcp } = await serverWith({ timeoutMs: 2000 });
    const { runner, agent, texts } = agentThatCalls(mcp, ["s__steps", { count: 50, everyMs: 50 }]);

    const progress = [];
    for await (const event of runner.runReactStream(agent, "Go"))
      if (event.type === "tool_progress") progress.push(event);

    expect(texts()).toEqual(["stepped"]);
    expect(progress.at(-1)).toMatchObject({ message: "step 50", data: { progress: 50 } });
  });

  it("is cancelled at the server with its run, unlike the calls that had finished", async () => {
    const { mcp, events } = await serverWith();
    const { runner, agent } = agentThatCalls(mcp, ["s__pid"], ["s__hang"]);
    const stop = new AbortController();

    const running = runner.runReact(agent, "Go", { signal: stop.signal });
    await until(() => expect(events("tools/call")).toHaveLength(2));
    stop.abort();

    expect((await running).status).toBe("cancelled");
    await run(mcp, ["s__pid"]);
    expect(events("notifications/cancelled")).toHaveLength(1);
  });
});
