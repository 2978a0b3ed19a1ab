import { externalTool } from "@nonoka/core";
import { memoryStore } from "@nonoka/runtime";
import { calls } from "@nonoka/testing";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { z } from "zod";
import { byName, setUp, TOKEN } from "../../test/fixtures.js";
import { chase, eventually, setUpFlows } from "../../test/flows.js";
import { mcpClient } from "../../test/mcp-client.js";

const NO_ID = { requestId: undefined };
const SLOW = [calls("refund", { cents: 5 }), calls("hold"), "Done."];
const callers = byName({
  [TOKEN]: { allOwners: true },
  sam: { name: "sam", roles: [] },
  kim: { name: "kim", roles: [] },
  ann: { owner: "ann", tenant: "acme" },
});

it.each(["r", undefined])("starts one run for calls that come at once, with the id %s", async (requestId) => {
  const api = await setUp({ replies: SLOW, mcp: { waitMs: 1 } });
  const mcp = await mcpClient(api.url);
  const results = await Promise.all(Array.from({ length: 5 }, () => mcp.ask({ requestId })));
  expect(results.map(({ status, repeated }) => `${status} ${repeated}`).sort()).toEqual([
    ...Array(4).fill("running true"),
    "running undefined",
  ]);
  expect((await api.runner.listSessions()).sessions).toHaveLength(1);
});

describe("a call with no requestId", () => {
  it.each([TOKEN, "sam", "ann"])("from %s joins the same call's unfinished run, in any process", async (who) => {
    const options = { ...callers, store: memoryStore(), mcp: { waitMs: 20 } };
    const elsewhere = async (replies, token = who) => mcpClient((await setUp({ ...options, replies })).url, token);
    for (const [status, replies] of Object.entries({ running: SLOW, paused: undefined })) {
      const args = { ...NO_ID, prompt: status };
      const first = await elsewhere(replies);
      const { sessionId } = await first.ask(args);
      await eventually(() => first.status(sessionId)).toMatchObject({ status });
      const second = await elsewhere(replies);
      expect(await second.ask(args)).toMatchObject({ sessionId, status, repeated: true });

      const kim = await elsewhere(replies, "kim");
      const others = [
        second.ask({ ...args, requestId: status }),
        second.ask({ ...NO_ID, prompt: `${status}?` }),
        kim.ask(args),
      ];
      for (const other of await Promise.all(others)) {
        expect(other.sessionId).not.toBe(sessionId);
        expect([other.error, other.repeated]).toEqual([undefined, undefined]);
      }
    }
  });

  it("joins a workflow that waits", async () => {
    const api = await setUpFlows();
    const { sessionId } = await (await mcpClient(api.url)).call("chase", { invoice: "7" });
    const other = await setUp({ store: api.store, workflows: [chase] });
    expect(await (await mcpClient(other.url)).call("chase", { invoice: "7" })).toMatchObject({
      sessionId,
      repeated: true,
    });
  });

  it("gets the result that its caller has missed, and only then starts anew", async () => {
    const api = await setUp();
    const mcp = await mcpClient(api.url);
    const { sessionId, pending } = await mcp.ask(NO_ID);
    await api.decide(sessionId, pending[0].id);
    expect(await mcp.ask(NO_ID)).toMatchObject({ sessionId, data: "All done.", repeated: true });
    const next = await mcp.ask(NO_ID);
    expect([next.status, next.repeated, api.refunds.length]).toEqual(["paused", undefined, 1]);

    await api.decide(next.sessionId, next.pending[0].id);
    await mcp.status(next.sessionId);
    expect((await mcp.ask(NO_ID)).status).toBe("paused");
  });

  it("learns that its first try was cancelled, as by a timeout, and repeats no effect", async () => {
    const api = await setUp({ replies: SLOW });
    const mcp = await mcpClient(api.url);
    const controller = new AbortController();
    mcp.ask(NO_ID, { signal: controller.signal }).catch(() => {});
    await eventually(() => api.refunds).toHaveLength(1);
    controller.abort();
    await eventually(async () => (await api.runner.listSessions()).sessions).toMatchObject([{ status: "cancelled" }]);
    expect(await mcp.ask(NO_ID)).toMatchObject({ status: "cancelled", repeated: true });
    expect(api.refunds).toHaveLength(1);
  });

  it("starts anew ten minutes after a result that nobody fetched", async () => {
    const api = await setUp();
    const mcp = await mcpClient(api.url);
    const { sessionId, pending } = await mcp.ask(NO_ID);
    await api.decide(sessionId, pending[0].id);
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 600_001 });
    onTestFinished(() => vi.useRealTimers());
    expect((await mcp.ask(NO_ID)).status).toBe("paused");
  });

  it("does not answer a second question with a retry of the first answer", async () => {
    const question = { name: "ask", description: "", isQuestion: true, by: "owner", execution: { readOnly: true } };
    const tools = [externalTool({ ...question, parameters: z.object({ n: z.number() }) })];
    const replies = [...[1, 2, 3].map((n) => calls("ask", { n })), "Done."];
    const mcp = await mcpClient((await setUp({ replies, agent: { tools } })).url);
    const { sessionId } = await mcp.ask(NO_ID);
    const say = (prompt) => mcp.ask({ ...NO_ID, sessionId, prompt });
    await say("Yes.");
    expect(await say("Yes.")).toMatchObject({ repeated: true, pending: [{ args: { n: 2 } }] });
    await say("No.");
    expect(await say("Yes.")).toEqual({ sessionId, status: "completed", data: "Done." });
  });

  it("is known by the idempotency key of Nonoka's own client, after its run has ended", async () => {
    const api = await setUp({ replies: [calls("refund", { cents: 5 }), "Done."] });
    const { client } = await mcpClient(api.url);
    const send = (key) =>
      client.callTool({ name: "support", arguments: { prompt: "Hi" }, _meta: { "nonoka/idempotencyKey": key } });
    await send("a");
    expect((await send("a")).structuredContent).toMatchObject({ data: "Done.", repeated: true });
    await send("b");
    expect(api.refunds).toHaveLength(2);
  });
});
