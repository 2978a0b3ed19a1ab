import { NonokaError } from "@nonoka/core";
import { memoryStore, Runner } from "@nonoka/runtime";
import { calls } from "@nonoka/testing";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { byName, byOwner, setUp, TOKEN } from "../../test/fixtures.js";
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

  it.each([
    ...[{}, true, "ann", { owner: undefined }, { owner: "" }, { owner: 7 }, { owner: "a\nb" }, { allOwners: false }],
    ...[0, null, undefined, "true"].map((mayDecide) => ({ owner: "ann", mayDecide })),
    ...[{ maydecide: false }, { tenant: undefined }, { agents: undefined }, { roles: [] }, { allOwners: true }].map(
      (more) => ({ owner: "ann", ...more }),
    ),
    ...[{ name: "sam" }, { roles: [] }, { name: "sam", roles: "manager" }, { name: "sam", roles: [], tenant: null }],
    ...[{ tenant: "acme" }, { mayDecide: undefined }].map((more) => ({ allOwners: true, ...more })),
  ])("lets nobody in when auth gives %j", async (caller) => {
    const { get, errors } = await setUp({ ...byOwner, auth: () => caller });
    expect((await get("/sessions")).status).toBe(500);
    expect(errors[0].error).toContain("auth must return");
  });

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
    const { as, refunds, runner } = await setUp(byOwner);
    const [ann, bob] = [as("ann"), as("bob")];
    const { sessionId: id, pending } = (await ann.start({ sessionId: "order-7", wait: true })).body;
    const approval = {
      state: "approval-responded",
      type: "tool-refund",
      approval: { id: pending[0].id, approved: true },
    };
    async function tryEverything() {
      const answers = [
        ...["", "/events", "/media/any"].map((path) => bob.get(`/sessions/${id}${path}`)),
        bob.post(`/sessions/${id}/cancel`),
        bob.decide(id, pending[0].id),
        bob.post("/agents/support/chat", { id, messages: [{ id: "m", role: "assistant", parts: [approval] }] }),
      ];
      return (await Promise.all(answers)).map(({ status, body }) => ({ status, body }));
    }

    const whileItExists = await tryEverything();
    expect(whileItExists.map(({ status }) => status)).toEqual(Array(6).fill(404));
    for (const query of ["", "?owner=ann"]) expect((await bob.get(`/sessions${query}`)).body.sessions).toEqual([]);
    expect([await ann.statusOf(id), refunds]).toEqual(["paused", []]);
    await runner.deleteSession(id);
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
  });

  it("keeps apart two owners of one name, and the ids that staff choose, in each tenant and in none", async () => {
    const callers = {
      ann: { owner: "ann" },
      acmeAnn: { owner: "ann", tenant: "acme" },
      globexAnn: { owner: "ann", tenant: "globex" },
      sam: { name: "sam", roles: [] },
      acmeSam: { name: "sam", roles: [], tenant: "acme" },
    };
    const { as } = await setUp({ ...byName(callers), replies: ["Hi."] });
    for (const prompt of Object.keys(callers)) {
      await as(prompt).start({ prompt, sessionId: "s", wait: true });
      await as(prompt).start({ prompt, wait: true }, { "idempotency-key": "k" });
    }
    const titles = async (who) => (await as(who).get("/sessions")).body.sessions.map(({ title }) => title).sort();

    for (const who of ["ann", "acmeAnn", "globexAnn"]) expect(await titles(who)).toEqual([who, who]);
    expect(await titles("sam")).toEqual(["ann", "ann", "sam", "sam"]);
    expect(await titles("acmeSam")).toEqual(["acmeAnn", "acmeAnn", "acmeSam", "acmeSam"]);
    for (const who of ["sam", "acmeSam"])
      expect((await as(who).post("/sessions/s/fork", { sessionId: "copy" })).status).toBe(201);
  });

  it("lets the library find a chat, and go on with it, by the id that its client chose", async () => {
    const whose = { owner: "ann", tenant: "acme" };
    const { as, runner, agent } = await setUp({ ...byName({ ann: whose }), replies: () => "Hi." });
    const { sessionId } = (await as("ann").start({ sessionId: "chat-1", wait: true })).body;

    expect((await runner.getSession("chat-1", whose)).id).toBe(sessionId);
    expect((await runner.runReact(agent, "More", { sessionId: "chat-1", ...whose })).sessionId).toBe(sessionId);
    expect((await as("ann").get("/sessions/chat-1?messages=true")).body.messages).toHaveLength(4);
    expect(await runner.getSession("chat-1", { ...whose, owner: "bob" })).toBeUndefined();
    expect(await runner.deleteSession("chat-1", whose)).toBe(true);
  });

  it("takes the stored form of the longest id that can be chosen", async () => {
    const { as } = await setUp({ ...byOwner, replies: () => "Hi." });
    const { sessionId } = (await as("ann").start({ sessionId: "x".repeat(160), wait: true })).body;
    expect((await as("ann").start({ sessionId, wait: true })).body).toMatchObject({ sessionId, status: "completed" });
  });

  it("erases the owner whom an operator names, and asks which if there are two", async () => {
    const callers = { ann: { owner: "ann" }, acmeAnn: { owner: "ann", tenant: "acme" }, root: { allOwners: true } };
    const memoryScopes = vi.fn(() => []);
    const { as } = await setUp({ ...byName(callers), replies: ["Hi."], memoryScopes });
    for (const who of ["ann", "acmeAnn"]) await as(who).start({ wait: true });
    const tenants = async () => (await as("root").get("/sessions")).body.sessions.map(({ tenant }) => tenant);

    expect((await as("root").remove("/owners/ann")).body.error.message).toContain("withoutTenant=true");
    expect([(await as("root").remove("/owners/ann?withoutTenant=true")).body.sessions, await tenants()]).toEqual([
      1,
      ["acme"],
    ]);
    expect([(await as("root").remove("/owners/ann?tenant=acme")).body.sessions, await tenants()]).toEqual([1, []]);
    expect(memoryScopes).toHaveBeenLastCalledWith(callers.acmeAnn);
  });

  it("hides the agents that a customer may not use, and their sessions", async () => {
    const { as, runner, agent } = await setUp({ ...byName({ ann: { owner: "ann", agents: [] } }), replies: ["Hi."] });
    await runner.runReact(agent, "Hi", { sessionId: "s", owner: "ann" });
    const ann = as("ann");
    expect([(await ann.get("/agents")).body, (await ann.get("/sessions")).body]).toEqual([
      { agents: [] },
      { sessions: [] },
    ]);
    expect([(await ann.start()).status, (await ann.get("/sessions/s")).status]).toEqual([404, 404]);
  });

  it("gives a run its caller's deps, and records who decided, also in a session made in code", async () => {
    const callers = {
      ann: { owner: "ann", mayDecide: true, deps: "ann's" },
      sam: { name: "Sam", roles: [], deps: "sam's" },
    };
    const { as, runner, agent, refunds } = await setUp(byName(callers));
    const deciders = [];
    for (const who of Object.keys(callers)) {
      const { pending } = await runner.runReact(agent, "Refund", { sessionId: who, owner: "ann" });
      await as(who).decide(who, pending[0].id);
      const { records } = (await as("sam").get(`/sessions/${who}/records`)).body;
      deciders.push(records.find(({ type }) => type === "tool_decided").by);
    }
    expect(refunds.map(({ deps }) => deps)).toEqual(["ann's", "rebuilt deps of ann"]);
    expect(deciders).toEqual(["ann", "Sam"]);
  });

  it("does not let a customer go on with a fork of the staff's plan, or see its results", async () => {
    const { as, runner, refunds } = await setUp(byName({ ann: { owner: "ann" }, sam: { name: "sam", roles: [] } }));
    const { sessionId } = (await as("ann").start({ wait: true })).body;
    const plan = { objective: "Goodwill", steps: [{ id: "a", tool: "refund", args: { cents: 50 } }] };
    await as("sam").start({ prompt: undefined, plan, sessionId, supersede: true, wait: true });
    const { records } = (await as("sam").get(`/sessions/${sessionId}/records`)).body;
    const fork = await runner.fork(sessionId, { at: records.findLast(({ type }) => type === "run_started").seq });

    for (const id of [sessionId, fork]) expect((await as("ann").post(`/sessions/${id}/resume`)).status).toBe(403);
    expect(refunds).toHaveLength(1);
  });

  it("lets an owner run plans only if auth says so, and nobody decide if it says not", async () => {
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

  it("locks nobody out when the clock is set back", async () => {
    const { get } = await setUp({ limits: { requestsPerMinute: 1 } });
    await get("/agents");
    vi.setSystemTime(Date.now() - 3_600_000);
    onTestFinished(() => void vi.useRealTimers());
    const statuses = [];
    for (let count = 0; count < 3; count++) statuses.push((await get("/agents")).status);
    expect(statuses).toEqual([200, 200, 429]);
  });

  it("refuses a body of too many values, and the session stays usable", async () => {
    const { start, post } = await setUp({ replies: () => "Hi." });
    const body = `{"prompt":"Hi","sessionId":"s","metadata":{"a":[${"[],".repeat(3_000_000)}[]]}}`;
    const refused = await post("/agents/support/runs", body);
    expect([refused.status, refused.body.error.message]).toEqual([400, expect.stringContaining("500000 values")]);
    expect((await start({ sessionId: "s", prompt: "[],".repeat(600_000), wait: true })).body.status).toBe("completed");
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

  it("limits each customer's runs under way, and frees those that end or are refused", async () => {
    const { as, release } = await setUp({ ...byOwner, replies: [calls("hold"), "Done."], limits: { runsPerOwner: 1 } });
    const statuses = [(await as("ann").start({}, { "idempotency-key": "a\tb" })).status];
    for (const owner of ["ann", "ann", "bob"]) statuses.push((await as(owner).start()).status);
    expect(statuses).toEqual([400, 202, 429, 202]);
    release();
    await expect.poll(async () => (await as("ann").start()).status).toBe(202);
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
