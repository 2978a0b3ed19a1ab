import { setTimeout as sleep } from "node:timers/promises";
import { NonokaError } from "@nonoka/core";
import { memoryStore, Runner } from "@nonoka/runtime";
import { calls } from "@nonoka/testing";
import { Hono } from "hono";
import { expect, it, onTestFinished, vi } from "vitest";
import { z } from "zod";
import { setUp, TOKEN } from "../test/fixtures.js";
import { createServer, serve } from "./index.js";

const headers = { authorization: `Bearer ${TOKEN}` };

it.each([
  ["/agents/support/runs", {}, "prompt"],
  ["/agents/support/runs", { prompt: " " }, "prompt"],
  ["/agents/support/runs", { prompt: 7 }, "prompt"],
  ["/agents/support/runs", { prompt: [{ type: "text", text: 7 }] }, "prompt.0.text"],
  ["/agents/support/runs", { prompt: [{ type: "file", mediaType: "a/b", url: "file:///x" }] }, "prompt.0.url"],
  ["/agents/support/runs", { prompt: "Hi", session_id: "s" }, "session_id"],
  ["/agents/support/runs", { prompt: "Hi", sessionId: ".." }, "sessionId"],
  ["/agents/support/runs", { prompt: "Hi", owner: "ann" }, "owner"],
  ["/agents/support/runs", { prompt: "Hi", reflective: true }, "reflective"],
  ["/sessions/s/resume", { decisions: { p: { type: "aprove" } } }, "decisions.p.type"],
  ["/sessions/s/resume", { decisions: { p: { type: "approve", arguments: {} } } }, "decisions.p.arguments"],
  ["/sessions/s/resume", { decisions: { p: { type: "result" } } }, "decisions.p.result"],
  ["/agents/support/chat", { id: "c", messages: [{ id: "m", role: "system", parts: [] }] }, "messages.0.role"],
  ["/sessions?limit=many", undefined, "limit"],
  ["/sessions?staus=paused", undefined, "staus"],
  ["/sessions/s/records?after=1&before=5", undefined, "before"],
])("names the field at fault in %s %j", async (path, body, field) => {
  const { post, get } = await setUp();
  const response = await (body ? post(path, body) : get(path));
  expect([response.status, response.body.error.field]).toEqual([400, field]);
  expect(response.body.error.message).toContain(`"${field}"`);
});

it("reads a body with a BOM, and refuses one that is cut off or too deep", async () => {
  const { post } = await setUp();
  const send = (text) => post("/agents/support/runs", text);
  expect((await send('\uFEFF{"prompt":"Hi"}\r\n')).status).toBe(202);
  expect((await send('{"prompt":')).body.error.message).toContain("JSON");
  const deep = `{"prompt":"Hi","metadata":{"a":${"[".repeat(50_000)}${"]".repeat(50_000)}}}`;
  expect((await send(deep)).body.error.message).toContain("128 deep");
});

it("refuses a list over its limit without looking at the items", async () => {
  const { start } = await setUp();
  expect((await start({ prompt: Array(1001).fill(1) })).body.error.message).toContain("the limit is 1000");
});

it("mounts in a host's app, and leaves the host's routes open", async () => {
  const { server } = await setUp();
  const host = new Hono().route("/api", server.app).get("/api/mine", (c) => c.text("mine"));
  expect((await host.request("/api/agents")).status).toBe(401);
  expect((await (await host.request("/api/agents", { headers })).json()).agents[0].name).toBe("support");
  expect(await (await host.request("/api/mine")).text()).toBe("mine");
  expect((await (await host.request("/api/openapi.json")).json()).servers).toEqual([{ url: "/api" }]);
});

it("serves under a base path", async () => {
  const { get } = await setUp({ basePath: "/v1" });
  expect((await get("/v1/health")).status).toBe(200);
  expect((await get("/health")).body.error.code).toBe("route_not_found");
});

it("is unhealthy while the store is, and tells the cause only to the log", async () => {
  const store = memoryStore();
  const { get, errors } = await setUp({ store, recover: false });
  expect((await get("/health")).body).toEqual({ status: "ok" });
  store.list = () => Promise.reject(new NonokaError("store_unavailable", "db-7 is down"));
  const { status, body } = await get("/health");
  expect([status, body.error.code]).toEqual([503, "store_unavailable"]);
  expect(body.error.message).not.toContain("db-7");
  expect(errors[0].error).toBe("db-7 is down");
});

it.each([
  ["store_not_durable", 503],
  ["session_deleted", 410],
])("answers %s with %i", async (code, expected) => {
  const store = memoryStore();
  const { start } = await setUp({ store, recover: false });
  store.acquire = () => Promise.reject(new NonokaError(code, "Refused."));
  const { status, body } = await start();
  expect([status, body.error.code]).toEqual([expected, code]);
});

it("says so when the port is taken", async () => {
  const { url } = await setUp();
  const second = serve({ fetch: () => new Response() }, { port: Number(new URL(url).port) });
  await expect(second).rejects.toThrow(/EADDRINUSE.*another port/);
});

it("has an OpenAPI document that real requests and responses fit", async () => {
  const { get, post } = await setUp();
  const text = JSON.stringify((await get("/openapi.json")).body).replaceAll("#/components/schemas/", "#/$defs/");
  const { paths, components } = JSON.parse(text);
  const schemaOf = ({ content }) =>
    z.fromJSONSchema({ ...content["application/json"].schema, $defs: components.schemas });
  async function check(template: string, request?: object) {
    const path = template.replace("{agent}", "support").replace("{id}", "s");
    const { status, body } = await (request ? post(path, request) : get(path));
    const { requestBody, responses } = paths[template][request ? "post" : "get"];
    if (request) expect(schemaOf(requestBody).safeParse(request).success).toBe(status !== 400);
    schemaOf(responses[status] ?? responses.default).parse(body);
    return status;
  }
  expect([
    await check("/agents/{agent}/runs", { prompt: "Hi", sessionId: "s", wait: true, metadata: { a: [1] } }),
    await check("/agents/{agent}/runs", { prompt: "Hi" }),
    await check("/agents/{agent}/runs", { prompt: 7 }),
    await check("/sessions/{id}/resume", { decisions: { p: { type: "approve" } } }),
    await check("/sessions/{id}/fork", {}),
    await check("/sessions/{id}"),
    await check("/sessions/{id}/records"),
    await check("/sessions/{id}/cancel", {}),
    await check("/sessions"),
    await check("/agents"),
  ]).toEqual([200, 202, 400, 409, 201, 200, 200, 200, 200, 200]);
  expect(paths["/sessions"].get.parameters).toContainEqual(
    expect.objectContaining({ name: "limit", required: false, schema: expect.objectContaining({ type: "integer" }) }),
  );
});

it("does nothing when it is made, and begins to recover at its first request", async () => {
  const { agent, model, refunds } = await setUp({ replies: [calls("refund", { cents: 5 }), "Done."] });
  const store = memoryStore();
  const runner = new Runner({ providers: [model], checkpoint: store });
  onTestFinished(() => runner.close());
  await runner.runReact(agent, "Go", { suspend: AbortSignal.abort() }).catch(() => {});
  const list = vi.spyOn(store, "list");

  const server = createServer({ runner, agents: [agent], recover: { everyMs: 1 } });
  await sleep(50);
  expect([list.mock.calls, refunds]).toEqual([[], []]);

  await server.fetch(new Request("http://127.0.0.1/openapi.json"));
  await expect.poll(() => refunds).toHaveLength(1);
});
