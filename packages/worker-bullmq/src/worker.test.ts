import { NonokaError, Plan, receipt, textOf } from "@nonoka/core";
import { createServer } from "@nonoka/server";
import { calls, fails } from "@nonoka/testing";
import { describe, expect, it, onTestFinished } from "vitest";
import { hasRedis, startRedis } from "../../store-redis/test/redis-server.js";
import { BACKENDS } from "../test/backends.js";
import { bullAt, eventually, IDLE, setUp } from "../test/fleet.js";
import { runQueue, startWorker } from "./index.js";

describe.each(BACKENDS)("the queue and its workers, on $name", (backend) => {
  it.each([["one server", backend.start], ...backend.variants])(
    "acts once on jobs that come twice, and holds none during a pause, on %s",
    async (_, start) => {
      const { queue, refunds, model, settled } = await setUp(start);
      const request = { prompt: "Refund me", requestId: "ticket-7", owner: "ann" };
      const [{ sessionId }, second] = await Promise.all([1, 2].map(() => queue.start("support", request)));
      expect(second.sessionId).toBe(sessionId);
      const { pending } = await settled(sessionId);

      const decisions = { [pending[0].id]: { type: "approve" } };
      await Promise.all([1, 2].map(() => queue.resume("support", sessionId, { decisions })));
      expect((await settled(sessionId)).answer).toBe("Done.");
      expect([refunds, model.requests.length]).toEqual([["key of ann"], 2]);
    },
  );

  it("makes a job with no requestId safe to deliver again", async () => {
    const { server, queue, model, settled } = await setUp(backend.start, { replies: [fails("offline")] });
    const bull = await bullAt(server.url);
    /** Keeps the finished job, and has BullMQ deliver it once more. */
    async function deliverTwice(enqueue) {
      await bull.pause();
      await enqueue();
      const queued = (await bull.getJobs(["waiting"])).find(({ name }) => name !== "sweep");
      await queued.remove();
      const job = await bull.add(queued.name, queued.data);
      await bull.resume();
      await settled("s");
      await job.retry("completed");
      await settled("s");
      return JSON.stringify(queued.data);
    }
    const start = await deliverTwice(() => queue.start("support", { prompt: "Hi", sessionId: "s" }));
    // As it was queued, which is how it stays if its worker dies just after the first commit.
    await bull.add("start", JSON.parse(start));
    await settled("s");
    expect(model.requests).toHaveLength(1);
    await deliverTwice(() => queue.resume("support", "s"));
    expect(model.requests).toHaveLength(2);
  });

  it("runs plans and reflective runs, and carries a receipt", async () => {
    const { queue, settled } = await setUp(backend.start, { replies: [calls("edit"), "Edited."] });
    const plan = Plan.fromJSON({ objective: "Ping", steps: [{ id: "a", tool: "ping" }] });
    await queue.start("support", { plan, sessionId: "p" });
    await queue.start("support", { prompt: "Edit", reflective: true, sessionId: "r" });
    expect(await settled("p")).toMatchObject({ paradigm: "plan", status: "completed" });

    const [{ id }] = (await settled("r")).pending;
    const answer = (result) => queue.resume("support", "r", { decisions: { [id]: { type: "result", result } } });
    await expect(answer({ rows: new Map([[1, 2]]) })).rejects.toThrow(/plain JSON.*"rows"/);
    await answer(receipt({ workspace: { root: "/r", beforeDigest: "a", afterDigest: "b" } }));
    expect(await settled("r")).toMatchObject({ paradigm: "reflective", answer: "Edited." });
  });

  it("keeps a prompt for a busy session until it is free", async () => {
    const releases = [];
    const { queue, settled, errors } = await setUp(backend.start, {
      replies: [() => new Promise((done) => releases.push(done))],
    });
    for (const prompt of ["One", "Two"]) await queue.start("support", { prompt, sessionId: "s" });
    await eventually(async () => (await queue.counts()).delayed).toBe(1);
    for (const index of [0, 1]) {
      await eventually(() => releases.length).toBe(index + 1);
      releases[index]("Answer");
    }
    expect([(await settled("s")).messages.length, errors]).toEqual([4, []]);
  });

  it("runs a session's prompts in the order in which they were queued, though the first is held up", async () => {
    let attempts = 0;
    const deps = async () => attempts++ || Promise.reject(new Error("no database"));
    const { queue, settled } = await setUp(backend.start, { replies: ["Hi."], deps });
    const prompts = ["One", "Two", "Three"];
    await Promise.all(prompts.map((prompt) => queue.start("support", { prompt, sessionId: "s" })));
    const { messages } = await settled("s");
    expect(messages.filter(({ role }) => role === "user").map(textOf)).toEqual(prompts);
  });

  it("gives misuse up at once, and shows why", async () => {
    const { queue, settled, errors, refunds } = await setUp(backend.start);
    await queue.start("support", { prompt: "Refund me", sessionId: "s", owner: "ann" });
    const [{ id }] = (await settled("s")).pending;
    await queue.resume("support", "s", { decisions: { nope: { type: "approve" } } });
    await settled("s", { ...IDLE, failed: 1 });
    await queue.resume("support", "s", { decisions: { [id]: { type: "approve" } }, owner: "bob" });
    await settled("s", { ...IDLE, failed: 2 });

    expect(await queue.failures()).toMatchObject([
      { type: "resume", sessionId: "s", code: "session_not_found" },
      { type: "resume", sessionId: "s", code: "unknown_pending", message: expect.stringContaining('"nope"') },
    ]);
    expect([errors.map(({ message }) => message), refunds]).toEqual([["A job failed.", "A job failed."], []]);
  });

  it("keeps a job waiting while the store is not durable, and runs it once it is", async () => {
    const { server, queue, settled, errors, addWorker } = await setUp(backend.start, { replies: ["Hi."], idle: true });
    await server.setDurable(false);
    await addWorker();
    await queue.start("support", { prompt: "Hi", sessionId: "s" });
    await eventually(async () => (await queue.counts()).delayed).toBe(1);
    expect(errors).toMatchObject([
      { error: expect.stringMatching(/Set (appendfsync always|synchronous_commit = on)/) },
    ]);
    await server.setDurable(true);
    expect((await settled("s")).answer).toBe("Hi.");
  });

  it("gives a job up at once if its session has been deleted", async () => {
    const deps = () => Promise.reject(new NonokaError("session_deleted", "It was deleted."));
    const { queue, settled } = await setUp(backend.start, { deps });
    await queue.start("support", { prompt: "Hi", sessionId: "s" });
    await settled("s", { ...IDLE, failed: 1 });
    expect(await queue.failures()).toMatchObject([{ code: "session_deleted" }]);
  });

  it("says so when it is handed a session from another store", async () => {
    const { queue, settled, errors } = await setUp(backend.start);
    await queue.wake({ id: "elsewhere", agent: "support", createdAt: 1, length: 3 });
    await settled("elsewhere");
    expect(errors).toMatchObject([{ sessionId: "elsewhere", error: expect.stringContaining("another store") }]);
  });

  it("tries again when the deps cannot be built", async () => {
    let attempts = 0;
    const deps = async () => attempts++ || Promise.reject(new Error("no database"));
    const { queue, settled, errors } = await setUp(backend.start, { replies: ["Hi."], deps });
    await queue.start("support", { prompt: "Hi", sessionId: "s" });
    expect((await settled("s")).answer).toBe("Hi.");
    expect(errors).toMatchObject([{ message: "A job will be tried again.", error: "error: no database" }]);
  });

  it("is a queue for the HTTP server", async () => {
    const { queue, runner, agent } = await setUp(backend.start, { replies: ["Hi."] });
    const { app, token } = createServer({ runner, agents: [agent], queue });
    const request = {
      method: "POST",
      headers: { authorization: `Bearer ${token}` },
      body: '{"prompt":"Hi","wait":true}',
    };
    expect((await (await app.request("/agents/support/runs", request)).json()).data).toBe("Hi.");
  });

  it("fails with a clear error while the server is gone or silent, and goes on once it is back", async () => {
    const { server, queue, runner, agent, settled } = await setUp(backend.start, { replies: ["Hi."] });
    const unavailable = { code: "queue_unavailable", message: expect.stringContaining(`127.0.0.1:${server.port}`) };
    const [fresh, open] = [1, 2].map(() => runQueue({ url: server.url, timeoutMs: 1500 }));
    onTestFinished(() => Promise.all([fresh.close(), open.close()]));
    await open.check();
    for (const breakIt of [() => server.signal("SIGSTOP"), () => server.kill()]) {
      await breakIt();
      await expect(open.check()).rejects.toMatchObject(unavailable);
      await expect(fresh.start("support", { prompt: "Hi" })).rejects.toMatchObject(unavailable);
      const starting = startWorker({ url: server.url, runner, agents: [agent], timeoutMs: 500 });
      await expect(starting).rejects.toMatchObject(unavailable);
    }
    await server.restart();
    await fresh.start("support", { prompt: "Hi", sessionId: "s" });
    await eventually(() => queue.check()).toBeUndefined();
    expect((await settled("s")).answer).toBe("Hi.");
  });

  it("carries a NUL, half a surrogate pair and the order of keys through a job", async () => {
    const { queue, settled } = await setUp(backend.start, { replies: [calls("edit"), "Done."] });
    const odd = "a\0b\\u0000";
    await queue.start("support", { prompt: `${odd}\ud800`, sessionId: "s", metadata: { long: 1, a: 2 } });
    const { messages, metadata, pending } = await settled("s");
    expect([textOf(messages[0]).slice(0, -1), Object.keys(metadata)]).toEqual([odd, ["long", "a"]]);
    await queue.resume("support", "s", { decisions: { [odd]: { type: "approve" } } });
    await settled("s", { ...IDLE, failed: 1 });
    // The Runner refuses such an id, so it is seen only in the job's failure.
    await queue.start("support", { prompt: "Hi", sessionId: odd });
    await settled("s", { ...IDLE, failed: 2 });
    expect(await queue.failures()).toMatchObject([{ sessionId: odd }, { code: "unknown_pending" }]);
    await queue.resume("support", "s", { decisions: { [pending[0].id]: { type: "reject", reason: odd } } });
    const session = await settled("s", { ...IDLE, failed: 2 });
    expect(textOf(session.messages.at(-2))).toContain(odd);
  });
});

describe.runIf(hasRedis)("a queue on Redis", () => {
  it("never shows the password", async () => {
    const server = await startRedis({ password: "right" });
    onTestFinished(() => server.stop());
    const error = await runQueue({ url: `redis://:hunter2@127.0.0.1:${server.port}` })
      .check()
      .catch((thrown) => thrown);
    expect(error.message).toContain("WRONGPASS");
    expect(JSON.stringify([error.message, error.cause])).not.toContain("hunter2");
    expect(() => runQueue({ url: "redis://:hunter2/x@127.0.0.1" })).toThrow(/^(?!.*hunter2).*percent-encoded/);
  });
});
