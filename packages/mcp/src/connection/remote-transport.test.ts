import type { ServerResponse } from "node:http";
import { describe, expect, it } from "vitest";
import { manage, pendingOf, run, started } from "../../test/harness.js";
import { httpServer } from "../../test/http-server.js";

const stream = (response: ServerResponse) => response.writeHead(200, { "content-type": "text/event-stream" });

describe("a Streamable HTTP server", () => {
  it("gets the headers with every request, and is told when the session ends", async () => {
    const { url, state } = await httpServer({ token: "right-token" });
    const mcp = await started({ s: { url, headers: { Authorization: "Bearer right-token" } } });

    const { texts } = await run(mcp, ["s__act"]);
    await mcp.close();

    expect(texts()).toEqual(["acted"]);
    expect(new Set(state.headers.map(({ authorization }) => authorization))).toEqual(new Set(["Bearer right-token"]));
    expect(state.ended).toEqual(["session-1"]);
  });

  it("is reported without the token that it refused", async () => {
    const { url } = await httpServer({ token: "right-token" });
    const { mcp } = manage({ s: { url: `${url}?account=private-id`, headers: { Authorization: "Bearer wrong-one" } } });

    const [status] = await mcp.start();

    expect(status?.error).toBe(
      'MCP server "s" failed to start: it answered HTTP 401 (Unknown: [redacted]). Check its "headers".',
    );
  });

  it("gets one new session for all callers when it forgets the old one, and each refused call again", async () => {
    const { url, state } = await httpServer();
    const mcp = await started({ s: { url } });
    Object.assign(state, { session: "forgotten", tools: ["act", "added"] });

    const runs = await Promise.all([1, 2, 3, 4, 5].map(() => run(mcp, ["s__act"])));

    expect(runs.flatMap(({ texts }) => texts())).toEqual(Array(5).fill("acted"));
    expect(state).toMatchObject({ handshakes: 2, calls: 5 });
    expect(mcp.status()[0]?.tools).toEqual(["s__act", "s__added"]);
  });

  it("gets a call again after a 429, in the same session", async () => {
    const { url, state } = await httpServer();
    state.faults.push((response) => response.writeHead(429, { "retry-after": "1" }).end());

    const { texts } = await run(await started({ s: { url } }), ["s__act"]);

    expect(texts()).toEqual(["acted"]);
    expect(state).toMatchObject({ handshakes: 1, calls: 2 });
  });

  it.each<[string, (response: ServerResponse) => void]>([
    ["a gateway's 503", (response) => response.writeHead(503).end()],
    ["a dropped connection", (response) => response.destroy()],
    ["a stream that ends early", (response) => stream(response).end(": working\n\n")],
    ["a stream that breaks", (response) => stream(response).write(": working\n\n", () => response.destroy())],
  ])("never gets a call again after %s, which leaves it in doubt", async (_, fault) => {
    const { url, state } = await httpServer();
    state.faults.push(fault);

    const { result } = await run(await started({ s: { url } }), ["s__act"]);

    expect(pendingOf(result).kind).toBe("in_doubt");
    expect(state.calls).toBe(1);
  });

  it("leaves no doubt when it refuses the connection", async () => {
    const { url, state, stop } = await httpServer();
    const mcp = await started({ s: { url } });
    await expect.poll(() => state.headers.some(({ accept }) => accept === "text/event-stream")).toBe(true);
    await stop();

    const { texts } = await run(mcp, ["s__act"]);

    expect(texts()[0]).toMatch(/nothing happened: MCP server "s" .* cannot be reached \(ECONNREFUSED\)/);
  });
});
