import { NonokaError } from "@nonoka/core";
import { memoryStore, Runner } from "@nonoka/runtime";
import { calls } from "@nonoka/testing";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { byOwner, setUp, TOKEN } from "../../test/fixtures.js";
import { createServer } from "../index.js";

describe("credentials", () => {
  it("makes up a token when given none, and wants it on every route but two", async () => {
    const { url, server, as } = await setUp({ token: undefined });
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
    const { paths } = await (await fetch(`${url}/openapi.json`)).json();
    const open = [];
    for (const [path, methods] of Object.entries(paths)) {
      for (const method of Object.keys(methods))
        if ((await as(TOKEN).raw(path, { method })).status !== 401) open.push(path);
    }
    expect(open).toEqual(["/health", "/openapi.json"]);
    expect((await fetch(`${url}/agents`)).status).toBe(401);
    expect((await as(server.token).get("/agents")).status).toBe(200);
  });

  it.each([{}, { owner: undefined }, { owner: "" }, { owner: 7 }, true])(
    "lets nobody in when auth gives %j",
    async (caller) => {
      const { get, errors } = await setUp({ ...byOwner, auth: () => caller });
      expect((await get("/sessions")).status).toBe(500);
      expect(errors[0].error).toContain("auth callback must return");
    },
  );

  it("keeps what the host's code throws out of the response", async () => {
    const { get, errors } = await setUp({ ...byOwner, auth: () => Promise.reject(new Error("password=hunter2")) });
    expect(JSON.stringify((await get("/sessions")).body)).not.toContain("hunter2");
    expect(errors[0].error).toContain("hunter2");
  });

  it.each([
    [{ token: "short" }, "at least 16"],
    [{ auth: byOwner.auth }, "cannot supply its deps"],
    [{ ...byOwner, token: TOKEN }, "not both"],
    [{ limits: { streams: 0 } }, "streams must be above 0"],
    [{ recover: { everyMs: Infinity } }, "everyMs must be at most"],
  ])("refuses the options %j", (options, message) => {
    const runner = new Runner({ checkpoint: memoryStore() });
    expect(() => createServer({ runner, agents: [], ...options })).toThrow(message);
  });

  it("refuses a form that a page posts with the user's cookies", async () => {
    const { start } = await setUp();
    const origin = "http://127.0.0.1:1";
    expect((await start({}, { origin, "content-type": "text/plain" })).status).toBe(415);
    expect((await start({}, { origin, "content-type": "application/json" })).status).toBe(202);
  });
});

describe("owners", () => {
  it("answers for another's session exactly as for one that does not exist", async () => {
    const { as, refunds } = await setUp(byOwner);
    const [ann, bob] = [as("ann"), as("bob")];
    const { sessionId: id, pending } = (await ann.start({ sessionId: "order-7", wait: true })).body;
    const approval = {
      state: "approval-responded",
      type: "tool-refund",
      approval: { id: pending[0].id, approved: true },
    };
    async function tryEverything() {
      const answers = [
        ...["", "/records", "/events", "/trace"].map((path) => bob.get(`/sessions/${id}${path}`)),
        ...["/cancel", "/fork"].map((path) => bob.post(`/sessions/${id}${path}`)),
        bob.decide(id, pending[0].id),
        bob.remove(`/sessions/${id}`),
        bob.post("/agents/support/chat", { id, messages: [{ id: "m", role: "assistant", parts: [approval] }] }),
      ];
      return (await Promise.all(answers)).map(({ status, body }) => ({ status, body }));
    }

    const whileItExists = await tryEverything();
    expect(whileItExists.map(({ status }) => status)).toEqual(Array(9).fill(404));
    for (const query of ["", "?owner=ann"]) expect((await bob.get(`/sessions${query}`)).body.sessions).toEqual([]);
    expect([await ann.statusOf(id), refunds]).toEqual(["paused", []]);
    await ann.remove(`/sessions/${id}`);
    expect(await tryEverything()).toEqual(whileItExists);
  });

  it("keeps owners apart who choose the same id or key, even while one's run is under way", async () => {
    const { as, release } = await setUp({ ...byOwner, replies: [calls("hold"), "Done."] });
    const [ann, bob] = [as("ann"), as("bob")];
    const key = { "idempotency-key": "k" };
    const anns = [await ann.start({ sessionId: "s" }), await ann.start({}, key)];
    const bobs = [await bob.start({ sessionId: "s" }), await bob.start({}, key)];
    for (const { body } of anns) bobs.push(await bob.start({ sessionId: body.sessionId }));

    expect([...anns, ...bobs].map(({ status }) => status)).toEqual(Array(6).fill(202));
    expect(new Set([...anns, ...bobs].map(({ body }) => body.sessionId)).size).toBe(6);
    await bob.post("/sessions/s/cancel");
    release();
    await expect.poll(() => ann.statusOf("s")).toBe("completed");
    await expect.poll(() => bob.statusOf("s")).toBe("cancelled");
    expect((await bob.post("/sessions/s/fork", { sessionId: "copy" })).status).toBe(201);
    expect((await ann.post("/sessions/s/fork", { sessionId: "copy" })).status).toBe(201);
  });

  it("gives a run its caller's deps, and records who decided, also in a session made in code", async () => {
    const { as, runner, agent, refunds } = await setUp(byOwner);
    const { pending } = await runner.runReact(agent, "Refund", { sessionId: "s", owner: "ann" });
    await as("ann").decide("s", pending[0].id);
    expect(refunds).toEqual([{ cents: 900, deps: "request deps of ann" }]);
    const { records } = (await as("ann").get("/sessions/s/records")).body;
    expect(records.find(({ type }) => type === "tool_decided").by).toBe("ann");
  });

  it("lets an owner run plans only if auth says so, and decide unless it says not", async () => {
    const auth = (request) => {
      const caller = byOwner.auth(request);
      return caller.owner === "ann" ? { ...caller, mayRunPlans: true, mayDecide: false } : caller;
    };
    const { as, refunds } = await setUp({ ...byOwner, auth });
    const plan = { objective: "Pay", steps: [{ id: "a", tool: "refund", args: { cents: 900 } }] };
    expect((await as("bob").start({ prompt: undefined, plan })).status).toBe(403);
    const { sessionId, pending } = (await as("ann").start({ prompt: undefined, plan, wait: true })).body;
    expect([(await as("ann").decide(sessionId, pending[0].id)).status, refunds]).toEqual([403, []]);
  });

  it("tells an owner that the store is down, and only an operator and the log where it is", async () => {
    const store = memoryStore();
    const auth = (request) => (byOwner.auth(request).owner === "root" ? { allOwners: true } : byOwner.auth(request));
    const { as, errors } = await setUp({ ...byOwner, auth, store, replies: ["Hi."] });
    await as("ann").start({ sessionId: "s", wait: true });
    store.read = () => Promise.reject(new NonokaError("store_unavailable", "db-7 is down"));
    for (const path of ["/sessions/s", "/sessions/s/events"]) {
      const text = await (await as("ann").raw(path)).text();
      expect([text.includes("store_unavailable"), text.includes("db-7")]).toEqual([true, false]);
    }
    expect(errors.map(({ error }) => error)).toEqual(["db-7 is down", "db-7 is down"]);
    const [{ id }] = (await as("root").get("/sessions")).body.sessions;
    expect((await as("root").get(`/sessions/${id}`)).body.error.message).toBe("db-7 is down");
  });

  it("resumes for an operator with the deps of the session's owner", async () => {
    const { decide, runner, agent, refunds } = await setUp({ deps: byOwner.deps });
    const { pending } = await runner.runReact(agent, "Refund", { sessionId: "s", owner: "ann" });
    await decide("s", pending[0].id);
    expect(refunds[0].deps).toBe("rebuilt deps of ann");
  });
});

describe("limits", () => {
  it("refuses a large body, whether or not its length is declared", async () => {
    const { start, raw } = await setUp({ limits: { bodyBytes: 1000 } });
    const prompt = "x".repeat(1000);
    expect((await start({ prompt })).body.error.code).toBe("body_too_large");
    const chunked = { method: "POST", duplex: "half" };
    const send = (text) =>
      raw("/agents/support/runs", { ...chunked, body: new Blob([JSON.stringify({ prompt: text })]).stream() });
    expect([(await send(prompt)).status, (await send("Hi")).status]).toEqual([413, 202]);
  });

  it("answers 413 to a client that is still sending, at the default limit", async () => {
    const { start } = await setUp();
    expect((await start({ prompt: "x".repeat(30 * 1024 * 1024) })).status).toBe(413);
    expect((await start({ prompt: "x".repeat(9 * 1024 * 1024) })).status).toBe(202);
  });

  it("limits each owner's rate apart, until the minute is over", async () => {
    const { as } = await setUp({ ...byOwner, limits: { requestsPerMinute: 2 } });
    const statuses = [];
    for (const owner of ["ann", "ann", "ann", "bob"]) statuses.push((await as(owner).get("/agents")).status);
    expect(statuses).toEqual([200, 200, 429, 200]);
    expect(Number((await as("ann").get("/agents")).headers.get("retry-after"))).toBeGreaterThan(0);
    vi.setSystemTime(Date.now() + 61_000);
    onTestFinished(() => void vi.useRealTimers());
    expect((await as("ann").get("/agents")).status).toBe(200);
  });

  it("limits requests that fail auth, and still lets in whoever has the token", async () => {
    const { as } = await setUp({ limits: { failedAuthPerMinute: 2 } });
    const statuses = [];
    for (const token of ["a", "b", "c", TOKEN]) statuses.push((await as(token).get("/agents")).status);
    expect(statuses).toEqual([401, 401, 429, 200]);
  });

  it("stops asking auth about an address that keeps failing it, and about no other", async () => {
    const auth = vi.fn(byOwner.auth);
    const addressOf = ({ headers }) => headers.get("x-client");
    const { url } = await setUp({ ...byOwner, auth, addressOf, limits: { failedAuthPerMinute: 1 } });
    const from = async (client, headers = {}) =>
      (await fetch(`${url}/agents`, { headers: { "x-client": client, ...headers } })).status;
    const ann = { authorization: "Bearer ann" };
    expect([await from("one"), await from("one", ann), auth.mock.calls.length]).toEqual([401, 429, 1]);
    expect([await from("two", ann), await from("two", ann), await from("two")]).toEqual([200, 200, 401]);
  });

  it("limits each owner's open streams, and frees those that close", async () => {
    const { as } = await setUp({ ...byOwner, replies: ["Hi."], limits: { streamsPerOwner: 1 } });
    const watch = (owner, init) => as(owner).raw("/sessions/s/events?until=never", init);
    for (const owner of ["ann", "bob"]) await as(owner).start({ sessionId: "s", wait: true });
    await watch("ann", { method: "HEAD" });
    const first = await watch("ann");
    expect([first.status, (await watch("ann")).status, (await watch("bob")).status]).toEqual([200, 429, 200]);
    await first.body.cancel();
    await expect.poll(async () => (await watch("ann")).status).toBe(200);
  });
});
