import { memoryStore, Runner } from "@nonoka/runtime";
import { byTurn, calls, fails, scriptedModel } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { byOwner, setUp } from "../../test/fixtures.js";

const HOLD = [calls("hold"), "Done."];

/** With a queue, a second Runner on the same store stands for the workers. The tests of the CLI use real ones. */
async function setUpIn(mode: string, options = {}) {
  if (mode === "in process") return setUp(options);
  const store = memoryStore();
  const queue = {
    check: async () => {},
    wake: async ({ id }) => void worker.resume(api.agent, id, { onlyIfInterrupted: true }).catch(() => {}),
  };
  const api = await setUp({ ...options, store, queue });
  const worker = new Runner({ providers: [api.model], checkpoint: store });
  return api;
}

describe.each(["in process", "through a queue"])("runs %s", (mode) => {
  it("pauses for an approval, and refunds once however often it is approved", async () => {
    const { start, decide, refunds } = await setUpIn(mode);
    const { body: paused } = await start({ wait: true });
    expect(paused).toMatchObject({ status: "paused", pending: [{ tool: "refund", args: { cents: 900 } }] });

    for (const _ of [1, 2]) {
      const { status, body } = await decide(paused.sessionId, paused.pending[0].id, {
        type: "approve",
        args: { cents: 400 },
      });
      expect([status, body.status, body.data]).toEqual([200, "completed", "All done."]);
    }
    expect(refunds.map(({ cents }) => cents)).toEqual([400]);
  });

  it("answers 202 once the run is in the journal, and goes on alone", async () => {
    const { start, statusOf, release } = await setUpIn(mode, { replies: HOLD });
    const { status, body } = await start();
    expect([status, body.status, body.after]).toEqual([202, "running", -1]);
    expect(await statusOf(body.sessionId)).toBe("running");
    release();
    await expect.poll(() => statusOf(body.sessionId), { timeout: 20_000 }).toBe("completed");
  });

  it("passes the Runner's refusals on, each with its status", async () => {
    const { start, decide, post } = await setUpIn(mode);
    const { sessionId, pending } = (await start({ wait: true }, { "idempotency-key": "k" })).body;
    const outcome = async (request) => {
      const { status, body } = await request;
      return `${status} ${body.error?.code}`;
    };
    expect(await outcome(start({ sessionId }))).toBe("409 session_unfinished");
    expect(await outcome(start({ prompt: "Other" }, { "idempotency-key": "k" }))).toBe("409 request_conflict");
    expect(await outcome(decide(sessionId, "nope"))).toBe("409 unknown_pending");
    expect(await outcome(decide(sessionId, pending[0].id, { type: "retry" }))).toBe("400 invalid_decision");
    await decide(sessionId, pending[0].id);
    expect(await outcome(decide(sessionId, pending[0].id, { type: "reject" }))).toBe("409 decision_conflict");
    expect(await outcome(decide("missing", "x"))).toBe("404 session_not_found");
    expect(await outcome(post("/agents/nobody/runs", { prompt: "Hi" }))).toBe("404 agent_not_found");
  });

  it("says that a session is busy, and which, then cancels it", async () => {
    const { start, post, model, statusOf } = await setUpIn(mode, { replies: HOLD });
    const { sessionId } = (await start({}, { "idempotency-key": "k" })).body;
    await expect.poll(() => model.requests.length).toBe(1);
    const { status, headers, body } = await start({}, { "idempotency-key": "k" });
    expect([status, headers.get("retry-after")]).toEqual([409, "1"]);
    expect(body.error).toMatchObject({ code: "session_busy", sessionId });
    await post(`/sessions/${sessionId}/cancel`);
    await expect.poll(() => statusOf(sessionId), { timeout: 20_000 }).toBe("cancelled");
  });

  it("gives a repeated Idempotency-Key the first result", async () => {
    const { start, model } = await setUpIn(mode, { replies: ["Hello."] });
    const first = await start({ wait: true }, { "Idempotency-Key": "k" });
    expect((await start({}, { "Idempotency-Key": "k" })).body).toEqual(first.body);
    expect(model.requests).toHaveLength(1);
  });

  it("retries a failed run once for each resume", async () => {
    const { start, post, model } = await setUpIn(mode, { replies: [fails("offline")] });
    const { sessionId, status } = (await start({ wait: true })).body;
    expect([status, model.requests.length]).toEqual(["failed", 1]);
    const again = await post(`/sessions/${sessionId}/resume`, { wait: true });
    expect([again.body.status, model.requests.length]).toEqual(["failed", 2]);
  });

  it("runs a plan, and a reflective run", async () => {
    const reflection = { evaluate: () => ({ passed: true, feedback: "" }) };
    const { start } = await setUpIn(mode, { replies: ["Hello."], agent: { reflection } });
    const plan = { objective: "Look", steps: [{ id: "a", tool: "lookup" }] };
    expect((await start({ prompt: undefined, plan, wait: true })).body.data).toEqual({ a: { order: 7 } });
    expect((await start({ reflective: true, wait: true })).body).toMatchObject({
      paradigm: "reflective",
      iterations: 1,
    });
  });

  it("takes a receipt only where the caller says that it is one", async () => {
    const { start, decide } = await setUpIn(mode, { replies: [calls("edit"), "Edited."] });
    const { sessionId, pending } = (await start({ wait: true })).body;
    const receipt = { result: "ok", workspace: { root: "/r", beforeDigest: "a", afterDigest: "b" } };
    const plain = await decide(sessionId, pending[0].id, { type: "result", result: receipt });
    expect([plain.status, plain.body.error.code]).toEqual([400, "invalid_receipt"]);
    expect((await decide(sessionId, pending[0].id, { type: "result", receipt })).body.data).toBe("Edited.");
  });

  it("tells whoever waits that the run was accepted, not to try again, when the server closes", async () => {
    const { start, model, server, runner, release } = await setUpIn(mode, { replies: HOLD });
    const waiting = start({ wait: true });
    await expect.poll(() => model.requests.length).toBe(1);
    server.close();
    const { status, body } = await waiting;
    expect([status, body.status]).toEqual([202, "running"]);
    release();
    await expect.poll(async () => (await runner.getSession(body.sessionId)).status).toBe("completed");
  });

  it("does not cancel a run when the client that waits for it leaves", async () => {
    const { raw, model, release, statusOf, start } = await setUpIn(mode, { replies: HOLD, limits: { streams: 1 } });
    const leave = new AbortController();
    const body = JSON.stringify({ prompt: "Go", sessionId: "s", wait: true });
    const waiting = raw("/agents/support/runs", { method: "POST", body, signal: leave.signal });
    await expect.poll(() => model.requests.length).toBe(1);
    leave.abort();
    await expect(waiting).rejects.toThrow();
    // Its stream is free again, so the server has seen it go.
    await expect.poll(async () => (await start({ sessionId: "s", wait: true })).status).toBe(409);
    release();
    await expect.poll(() => statusOf("s"), { timeout: 20_000 }).toBe("completed");
  });
});

it("keeps a run that the queue could not take, and calls no model for it", async () => {
  const down = () => Promise.reject(new Error("down"));
  const { start, get, model, errors } = await setUp({ queue: { wake: down, check: down } });
  const { status, body } = await start();
  expect(status).toBe(202);
  expect((await get(`/sessions/${body.sessionId}`)).body.interrupted).toBe(true);
  expect([model.requests.length, errors[0].error]).toEqual([0, "down"]);
  expect((await get("/health")).body.error.code).toBe("queue_unavailable");
});

it("does not start a queued run again when its session is deleted while a request waits for it", async () => {
  const woken = [];
  const { start, remove, get } = await setUp({ queue: { wake: async ({ id }) => woken.push(id), check() {} } });
  const waiting = start({ sessionId: "s", wait: true });
  await expect.poll(() => woken).toEqual(["s"]);
  expect((await remove("/sessions/s")).status).toBe(204);
  expect([(await waiting).status, (await get("/sessions/s")).status, woken]).toEqual([404, 404, ["s"]]);
});

it("gives the session's id to whoever waits for a queued run, when the store fails", async () => {
  const store = memoryStore();
  async function wake() {
    store.read = () => Promise.reject(new Error("down"));
  }
  const { start, errors } = await setUp({ store, queue: { wake, check() {} } });
  expect(await start({ sessionId: "s", wait: true })).toMatchObject({ status: 202, body: { sessionId: "s" } });
  expect(errors).toMatchObject([{ sessionId: "s", error: expect.stringContaining("down") }]);
});

it("resumes interrupted sessions at start and later on, with deps rebuilt for their owners", async () => {
  const store = memoryStore();
  const replies = [calls("refund", { cents: 5 }), "Done."];
  const { agent } = await setUp();
  const earlier = new Runner({ providers: [scriptedModel(byTurn(replies))], checkpoint: store });
  const interrupt = (owner) =>
    expect(earlier.runReact(agent, "Go", { owner, suspend: AbortSignal.abort() })).rejects.toThrow();
  await interrupt("ann");

  const atStart = await setUp({ ...byOwner, store, replies, recover: { everyMs: 3_600_000 } });
  await expect.poll(() => atStart.refunds).toEqual([{ cents: 5, deps: "rebuilt deps of ann" }]);
  const later = await setUp({ ...byOwner, store, replies, recover: { everyMs: 20 } });
  await interrupt("bob");
  await expect.poll(() => later.refunds).toEqual([{ cents: 5, deps: "rebuilt deps of bob" }]);
});
