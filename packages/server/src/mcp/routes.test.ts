import { calls } from "@nonoka/testing";
import { expect, it } from "vitest";
import { byOwner, setUp, TOKEN } from "../../test/fixtures.js";
import { eventually } from "../../test/flows.js";
import { mcpClient } from "../../test/mcp-client.js";

const PING = { jsonrpc: "2.0", id: 1, method: "ping" };
const ping = (api, headers) =>
  api.raw("/mcp", {
    method: "POST",
    body: JSON.stringify(PING),
    headers: { "content-type": "application/json", ...headers },
  });

it("wants the server's credentials", async () => {
  await expect(mcpClient((await setUp()).url, "wrong")).rejects.toMatchObject({ code: 401 });
});

it("refuses every web page that is not listed, even one of its own address", async () => {
  const api = await setUp({ mcp: { origins: ["https://app.example.com"] } });
  for (const origin of ["https://other.example.com", "null", api.url]) {
    expect((await ping(api, { origin })).status).toBe(403);
    expect((await api.raw("/mcp", { headers: { origin } })).status).toBe(403);
  }
  expect(await (await ping(api, { origin: "https://app.example.com" })).text()).toContain('"result":{}');
});

it.each([
  [{ origins: ["https://app.example.com/"] }, "mcp.origins must be"],
  [{ origins: "https://app.example.com" }, "mcp.origins must be"],
  [{ waitMs: 0 }, "waitMs must be above 0"],
])("refuses the option %j", (mcp, message) => expect(setUp({ mcp })).rejects.toThrow(message));

it("has no route with mcp: false", async () => {
  expect((await ping(await setUp({ mcp: false }))).status).toBe(404);
});

it.each([
  ["a batch", [PING], {}, "not a batch"],
  ["no method", { jsonrpc: "2.0", id: 1 }, {}, "one JSON-RPC 2.0 message"],
  ["broken JSON", "{", {}, "cannot be read as JSON"],
  ["an unknown version", PING, { "mcp-protocol-version": "2099-01-01" }, "It speaks: 2025-11-25"],
])("answers 400 to %s", async (_, body, headers, message) => {
  const response = await (await setUp()).post("/mcp", body, headers);
  expect([response.status, response.body.error.message]).toEqual([400, expect.stringContaining(message)]);
});

it("counts against the caller's requests, body size, streams and runs", async () => {
  const replies = [calls("hold"), "Done."];
  const rated = await setUp({ limits: { requestsPerMinute: 2, bodyBytes: 100 } });
  expect((await rated.post("/mcp", { ...PING, params: { text: "x".repeat(100) } })).status).toBe(413);
  await rated.get("/agents");
  expect((await ping(rated)).status).toBe(429);

  const narrow = await setUp({ replies, limits: { streamsPerOwner: 1 } });
  const mcp = await mcpClient(narrow.url, TOKEN);
  const first = mcp.ask();
  await eventually(async () => (await narrow.runner.listSessions()).sessions).toHaveLength(1);
  await expect(mcp.ask()).rejects.toThrow("too_many_streams");
  const cancel = { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: 1 } };
  expect((await narrow.post("/mcp", cancel, { "mcp-session-id": "elsewhere" })).status).toBe(429);
  narrow.release();
  expect((await first).status).toBe("completed");

  const ann = await mcpClient(
    (await setUp({ ...byOwner, replies, limits: { runsPerOwner: 1 }, mcp: { waitMs: 1 } })).url,
    "ann",
  );
  expect((await ann.ask()).status).toBe("running");
  expect((await ann.ask()).error.code).toBe("too_many_runs");
});

it("tells a customer nothing of a fault in the server's set-up, and logs it", async () => {
  const api = await setUp({ ...byOwner, agent: { model: "internal-vendor/x" } });
  const { error } = await (await mcpClient(api.url, "ann")).ask();
  expect(error.message).toBe("The server failed. Its log says why.");
  expect(api.errors).toMatchObject([{ error: expect.stringContaining("internal-vendor") }]);
});
