import { defineAgent, textOf, tool } from "@nonoka/core";
import { calls, scriptedModel } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { memoryStore, Runner } from "../index.js";

const suspend = AbortSignal.abort();

function setUp(more = {}, options = {}) {
  const store = memoryStore();
  const payments = [];
  const pay = tool({ name: "pay", description: "", run: () => payments.push("paid"), ...more });
  const model = scriptedModel(({ messages }) => (textOf(messages.at(-1)) === "Pay." ? calls("pay", {}) : "Done."));
  const open = (checkpoint = store, extra = {}) => new Runner({ checkpoint, providers: [model], ...options, ...extra });
  return { store, payments, open, agent: defineAgent({ name: "a", model: "scripted/m", tools: [pay] }) };
}

describe("what waits in the inbox", () => {
  it("keeps a cancel beside a message, through a crash loop and another crash", async () => {
    const { store, payments, open, agent } = setUp();
    await open()
      .runReact(agent, "Pay.", { sessionId: "s", suspend })
      .catch(() => {});
    await store.acquire("s", { token: "t", holder: "other", ttlMs: 10_000 });
    await open().cancel("s");
    await open().send(agent, "s", "Hi", { suspend });
    // As four deaths before a first commit leave it.
    const { id: _, length: seq, lease: __, ...row } = await store.describe("s");
    const summary = { ...row, takeovers: 4 };
    await store.append("s", { token: "t", ttlMs: 1, seq, records: [], sync: false, release: true, summary });
    await expect(open().resume(agent, "s")).rejects.toMatchObject({ code: "crash_loop" });

    let appends = 0;
    const dying = {
      ...store,
      append: (...args) => (appends++ ? Promise.reject(new Error("dead")) : store.append(...args)),
    };
    await open(dying, { writeRetryMs: 0 })
      .resume(agent, "s")
      .catch(() => {});
    await open().resume(agent, "s");
    expect(payments).toEqual([]);
  });

  it("counts a decision that was made in time, for whoever comes after the deadline", async () => {
    let now = Date.now();
    const { store, open, agent } = setUp({ needsApproval: { expiresIn: 1000 } }, { clock: { now: () => now } });
    const { pending } = await open().runReact(agent, "Pay.", { sessionId: "s" });
    await store.acquire("s", { token: "t", holder: "other", ttlMs: 1000 });
    const approve = (decidedBy) =>
      open().resume(agent, "s", { decidedBy, decisions: { [pending[0].id]: { type: "approve" } } });
    const ann = approve("ann");
    await expect.poll(() => store.renew("s", "t", 500)).toMatchObject({ unread: 1 });
    now += 2000;
    await expect(approve("bob")).rejects.toMatchObject({ decided: { decision: "approve", by: "ann" } });
    expect((await ann).status).toBe("completed");
  });

  it("leaves no call without a result when a kept message is replaced", async () => {
    const { open, agent } = setUp({ needsApproval: true });
    const runner = open();
    await runner.runReact(agent, "Pay.", { sessionId: "s" });
    await runner.send(agent, "s", "Hi", { suspend });
    await runner.resume(agent, "s");
    let rewindTo = 0;
    for await (const { type, seq } of runner.watch("s", { until: "now" }))
      if (type === "message_received") rewindTo = seq;
    await runner.runReact(agent, "Instead", { sessionId: "s", rewindTo });
    const { messages } = await runner.getSession("s");
    expect(messages.map(({ role }) => role)).toEqual(["user", "assistant", "tool", "user", "assistant"]);
  });

  it("lets a session that has only a message be forked in one commit", async () => {
    const { store, open, agent } = setUp();
    await open().send(agent, "s", "Hi", { suspend });
    let appends = 0;
    await open({ ...store, append: (...args) => ++appends && store.append(...args) }).fork("s", { sessionId: "f" });
    expect(appends).toBe(1);
  });
});
