import { memoryStore } from "@nonoka/runtime";
import { calls } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { byName, setUp, TOKEN } from "../../test/fixtures.js";
import { eventually } from "../../test/flows.js";
import { mcpClient } from "../../test/mcp-client.js";

const turns = [calls("refund", { cents: 5 }), calls("hold"), "Done."];
/** The same turns for each prompt of a conversation. */
const replies = ({ messages }) =>
  turns[(messages.length - 1 - messages.findLastIndex(({ role }) => role === "user")) / 2];

/** Resolves once the run is in `hold`. `result` is the call's result, or its error. */
async function held(mcp, args = {}) {
  const [controller, progress] = [new AbortController(), []];
  const options = { signal: controller.signal, onprogress: (each) => progress.push(each) };
  const result = mcp.ask(args, options).catch((error) => error);
  await eventually(() => progress.map(({ message }) => message)).toContain("hold: started");
  return { result, progress, sessionId: progress[0].message.replace("Session ", ""), abort: () => controller.abort() };
}

it("reports progress that counts up, beginning with the session", async () => {
  const api = await setUp({ replies });
  const { result, progress } = await held(await mcpClient(api.url));
  api.release();
  const { sessionId } = await result;
  const messages = [`Session ${sessionId}`, "refund: started", "refund: ok", "hold: started", "hold: ok"];
  expect(progress).toEqual(messages.map((message, index) => ({ message, progress: index + 1 })));
});

it("answers that a long run goes on, before the client gives up, and waits for it again when asked", async () => {
  const api = await setUp({ replies, mcp: { waitMs: 20 } });
  const mcp = await mcpClient(api.url);
  const { sessionId, status, next } = await mcp.ask();
  expect([status, next]).toEqual(["running", expect.stringContaining("Do not start it again")]);
  expect((await mcp.status(sessionId)).status).toBe("running");
  expect((await mcp.ask({ sessionId })).error.code).toBe("session_busy");
  api.release();
  await eventually(() => mcp.status(sessionId)).toMatchObject({ status: "completed", data: "Done." });
});

describe("a retry", () => {
  it("joins the run whose connection dropped, in another process, and repeats no effect", async () => {
    const store = memoryStore();
    const [one, two] = [await setUp({ replies, store }), await setUp({ replies, store, mcp: { waitMs: 20 } })];
    const first = await mcpClient(one.url);
    const { sessionId } = await held(first, { requestId: "r" });
    await first.client.close();

    const mcp = await mcpClient(two.url);
    expect(await mcp.ask({ requestId: "r" })).toMatchObject({ sessionId, status: "running", repeated: true });
    one.release();
    await eventually(() => mcp.ask({ requestId: "r" })).toMatchObject({ sessionId, data: "Done.", repeated: true });
    expect([...one.refunds, ...two.refunds]).toHaveLength(1);
  });

  it("learns that a cancel, which a timeout also sends, has undone nothing", async () => {
    const api = await setUp({ replies });
    const mcp = await mcpClient(api.url);
    const { sessionId, abort } = await held(mcp, { requestId: "r" });
    abort();
    await eventually(() => api.statusOf(sessionId)).toBe("cancelled");
    expect(await mcp.ask({ requestId: "r" })).toMatchObject({
      status: "cancelled",
      next: expect.stringContaining("not undone"),
    });
    expect((await mcp.ask({ requestId: "r", prompt: "Reworded" })).error).toMatchObject({
      code: "request_conflict",
      sessionId,
    });
    expect(api.refunds).toHaveLength(1);
  });
});

describe("a cancel", () => {
  it.each(["a new session", "an old session"])("reaches the run of %s from another process", async (which) => {
    const store = memoryStore();
    const [one, two] = [await setUp({ replies, store }), await setUp({ replies: ["Hi."], store })];
    const sessionId = which === "an old session" ? (await two.start({ wait: true })).body.sessionId : undefined;
    const balancer = (url, init) =>
      fetch(init.body?.includes("notifications/cancelled") ? `${two.url}/mcp` : url, init);
    const mcp = await mcpClient(one.url, TOKEN, { fetch: balancer });
    const [other, call] = [await held(mcp), await held(mcp, { sessionId })];
    call.abort();
    await eventually(() => one.statusOf(call.sessionId)).toBe("cancelled");
    one.release();
    expect((await other.result).status).toBe("completed");
  });

  it.each(["this", "another"])("is ignored from another caller or another client, in %s process", async (where) => {
    const callers = byName({ ann: { owner: "ann" }, bob: { owner: "bob" }, root: { allOwners: true } });
    const store = memoryStore();
    const one = await setUp({ ...callers, replies, store });
    const api = where === "this" ? one : await setUp({ ...callers, store });
    const mcp = await mcpClient(one.url, "ann");
    const cancel = (who, headers) =>
      api
        .as(who)
        .post("/mcp", { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: 1 } }, headers);
    const own = { "mcp-session-id": mcp.transport.sessionId };
    const { result } = await held(mcp);
    for (const [who, headers] of [
      ["bob", own],
      ["root", own],
      ["ann", { "mcp-session-id": "other" }],
      ["ann", {}],
    ])
      expect((await cancel(who, headers)).status).toBe(202);
    one.release();
    expect((await result).status).toBe("completed");
  });

  it("of a retry leaves the run that it had joined", async () => {
    const api = await setUp({ replies });
    const mcp = await mcpClient(api.url);
    const { sessionId, result } = await held(mcp, { requestId: "r" });
    await expect(mcp.ask({ requestId: "r" }, { timeout: 500 })).rejects.toThrow("timed out");
    await expect(mcp.status(sessionId, { timeout: 500 })).rejects.toThrow("timed out");
    api.release();
    expect((await result).status).toBe("completed");
  });

  it("of run_status only ends the wait, and cancel_run ends the run", async () => {
    const api = await setUp({ replies });
    const mcp = await mcpClient(api.url);
    const { sessionId, result } = await held(mcp);
    await expect(mcp.status(sessionId, { timeout: 200 })).rejects.toThrow("timed out");
    await mcp.client.ping();
    expect(await api.statusOf(sessionId)).toBe("running");
    expect((await mcp.cancel(sessionId)).status).toBe("cancelled");
    expect((await result).status).toBe("cancelled");
  });
});

it("answers a call that the server's closing cuts short, and leaves its run", async () => {
  const api = await setUp({ replies });
  const { sessionId, result } = await held(await mcpClient(api.url));
  api.server.close();
  expect(await result).toMatchObject({ sessionId, status: "running" });
  api.release();
  await eventually(() => api.runner.describeSession(sessionId)).toMatchObject({ status: "completed" });
});

it("cancels a run that is still in the queue, and follows one that a worker takes", async () => {
  const store = memoryStore();
  const queued = [];
  const queue = { wake: async ({ id }) => queued.push(id), check: async () => {} };
  const api = await setUp({ replies, store, queue, recover: false });
  const mcp = await mcpClient(api.url);
  const controller = new AbortController();
  mcp.ask({}, { signal: controller.signal }).catch(() => {});
  await eventually(() => queued).toHaveLength(1);
  controller.abort();
  await eventually(() => api.statusOf(queued[0])).toBe("cancelled");

  const elsewhere = await setUp({ replies, store, recover: { everyMs: 20 } });
  const { result } = await held(mcp);
  elsewhere.release();
  expect(await result).toMatchObject({ status: "completed", data: "Done." });
  expect([api.refunds.length, elsewhere.refunds.length]).toEqual([0, 1]);
});
