import { defineAgent, event, schedule, tool, workflow } from "@nonoka/core";
import { memoryStore, Runner } from "@nonoka/runtime";
import { testClock } from "@nonoka/testing";
import { describe, expect, it, onTestFinished } from "vitest";
import { z } from "zod";
import { framesOf } from "../../test/fixtures.js";
import { chase, eventually, paid, setUpFlows } from "../../test/flows.js";
import { createServer } from "../index.js";

const START = "/workflows/chase/runs";
const SEVEN = { input: { invoice: "7" }, sessionId: "invoice-7", wait: true };
const PAYMENT = { name: "paid", data: { cents: 64 }, id: "evt_1" };

describe("the list of events", () => {
  it("has the schema of each one's data, where JSON can express it", async () => {
    const { get } = await setUpFlows({ events: [paid, event("odd", z.object({ id: z.symbol() }))] });
    const dataSchema = { type: "object", properties: { cents: { type: "number" } }, required: ["cents"] };
    expect((await get("/events")).body).toEqual({ events: [{ name: "paid", dataSchema }, { name: "odd" }] });
  });
});

describe("starting a workflow", () => {
  it("answers once it waits, and shows the session with what it waits for", async () => {
    const { post, get, clock } = await setUpFlows();
    const waiting = { status: "waiting", paradigm: "workflow", events: ["paid"], wakeAt: clock.now() + 3 * 86_400_000 };
    expect(await post(START, SEVEN)).toMatchObject({ status: 200, body: waiting });
    expect((await get("/sessions/invoice-7")).body).toMatchObject({ ...waiting, input: SEVEN.input, pending: [] });
    expect((await get("/sessions?status=waiting")).body.sessions).toMatchObject([{ id: "invoice-7" }]);
    expect((await get("/sessions/invoice-7/trace")).status).toBe(200);
    expect((await post("/sessions/invoice-7/cancel")).body.status).toBe("cancelled");
  });

  it("answers 202 without wait, and streams the run up to its wait", async () => {
    const { post, raw } = await setUpFlows();
    const { status, body } = await post(START, { input: SEVEN.input });
    expect(status).toBe(202);
    const types = [];
    for await (const { data } of framesOf(await raw(`/sessions/${body.sessionId}/events`))) types.push(data?.type);
    expect(types.at(-1)).toBe("run_waiting");
  });

  it("is one run for one id and input, or for one key", async () => {
    const { post, get } = await setUpFlows();
    await post(START, SEVEN);
    expect((await post(START, SEVEN)).body.status).toBe("waiting");
    const other = await post(START, { ...SEVEN, input: { invoice: "8" } });
    expect(other).toMatchObject({ status: 409, body: { error: { code: "request_conflict" } } });
    for (const _ of [1, 2]) await post(START, { input: SEVEN.input, wait: true }, { "idempotency-key": "k" });
    expect((await get("/sessions")).body.sessions).toHaveLength(2);
  });

  it.each([
    [START, { input: { invoice: 7 } }, 400, "invalid_input", "invoice"],
    [START, {}, 400, "invalid_input", "chase"],
    ["/workflows/support/runs", {}, 404, "workflow_not_found", "It has: chase."],
    ["/workflows/refund/runs", {}, 404, "workflow_not_found", "It has: chase."],
    ["/agents/chase/runs", { prompt: "Hi" }, 404, "agent_not_found", "It has: support."],
  ])("refuses %s %j, and makes no session", async (path, body, status, code, words) => {
    const { post, get } = await setUpFlows();
    const error = { code, message: expect.stringContaining(words) };
    expect(await post(path, body)).toMatchObject({ status, body: { error } });
    expect((await get("/sessions")).body.sessions).toEqual([]);
  });

  it("lists workflows with their input's schema, but not to customers", async () => {
    const { get, as } = await setUpFlows();
    expect((await get("/agents")).body.workflows).toMatchObject([
      { name: "chase", description: "Chase an invoice.", inputSchema: { required: ["invoice"] } },
    ]);
    expect((await as("ann").get("/agents")).body).toEqual({ agents: [{ name: "support", reflective: false }] });
  });

  it("takes a decision, forks, and goes on with the fork", async () => {
    const parameters = z.object({});
    const hold = tool({
      name: "hold",
      description: "",
      parameters,
      needsApproval: { by: "manager" },
      run: () => "held",
    });
    const flow = workflow({ name: "holds", run: (w) => w.call("hold it", hold, {}) });
    const sam = (await setUpFlows({ workflows: [flow] })).as("sam");
    const { sessionId, pending } = (await sam.post("/workflows/holds/runs", { wait: true })).body;
    expect(pending).toMatchObject([{ step: "hold it" }]);
    expect((await sam.decide(sessionId, pending[0].id)).body).toMatchObject({ status: "completed", data: "held" });
    expect((await sam.post(`/sessions/${sessionId}/fork`, { at: 1, sessionId: "copy" })).status).toBe(201);
    expect((await sam.post("/sessions/copy/resume", { wait: true })).body.status).toBe("paused");
  });
});

describe("sending an event", () => {
  it("wakes the session, and ignores a second with the same id", async () => {
    const { post, get } = await setUpFlows();
    await post(START, SEVEN);
    const receipt = { sessionId: "invoice-7", duplicate: false, status: "waiting" };
    expect(await post("/sessions/invoice-7/events", PAYMENT)).toMatchObject({ status: 202, body: receipt });
    await eventually(async () => (await get("/sessions/invoice-7")).body.output).toBe(64);
    expect((await post("/sessions/invoice-7/events", PAYMENT)).body.duplicate).toBe(true);
  });

  it("finds the event for one subject", async () => {
    const { post } = await setUpFlows({
      workflows: [workflow({ name: "one", run: (w) => w.waitFor("it", paid.for(7)) })],
    });
    await post("/sessions/s/events", { ...PAYMENT, name: "paid:7" });
    expect((await post("/workflows/one/runs", { sessionId: "s", wait: true })).body.data).toEqual(PAYMENT.data);
  });

  it("keeps an early one for the later start, within each tenant", async () => {
    const { as } = await setUpFlows();
    const early = await as("sam").post("/sessions/invoice-7/events", PAYMENT);
    expect(early.body).toEqual({ sessionId: expect.stringMatching(/\.invoice-7$/), duplicate: false });
    expect((await as("rival").post(START, SEVEN)).body.status).toBe("waiting");
    expect((await as("sam").post(START, SEVEN)).body).toMatchObject({ sessionId: early.body.sessionId, data: 64 });
  });

  it("finds a session that code made in the tenant by its own id, and not another tenant's", async () => {
    const parent = workflow({ name: "parent", run: (w) => w.start("go", chase, SEVEN.input, { sessionId: "child" }) });
    const { as, runner } = await setUpFlows({ workflows: [parent] });
    await runner.runWorkflow(parent, undefined, { tenant: "acme" });
    const stray = await as("rival").post("/sessions/child/events", { ...PAYMENT, data: { cents: 1 } });
    expect(stray.body).toEqual({ sessionId: expect.stringMatching(/\.child$/), duplicate: false });
    expect((await as("sam").post("/sessions/child/events", PAYMENT)).body.sessionId).toBe("child");
    await eventually(async () => (await runner.getSession("child")).output).toBe(64);
  });

  it.each([
    ["s", { name: "payed", data: {} }, "invalid_event", "It has: paid."],
    ["s", { name: "paid", data: { cents: "64" } }, "invalid_event", "cents"],
    ["s", { name: "paid" }, /invalid_(event|request)/, "data"],
    ["s".repeat(161), PAYMENT, "invalid_request", "160"],
  ])("refuses a bad one to its sender (%#)", async (id, body, code, words) => {
    const { as } = await setUpFlows();
    const error = { code: expect.stringMatching(code), message: expect.stringContaining(words) };
    expect(await as("sam").post(`/sessions/${id}/events`, body)).toMatchObject({ status: 400, body: { error } });
  });

  it("tells the sender to try again when the inbox is full", async () => {
    const { post } = await setUpFlows({ events: [event("scan", z.string())] });
    const send = () => post("/sessions/s/events", { name: "scan", data: "x".repeat(250_000) });
    let answer = await send();
    for (let sent = 0; answer.status === 202 && sent < 200; sent++) answer = await send();
    expect(answer).toMatchObject({ status: 429, body: { error: { code: "inbox_full" } } });
    expect(answer.headers.get("retry-after")).toBe("1");
  });
});

describe("the server's worker", () => {
  const tick = workflow({ name: "tick", run: () => "ticked" });
  const hourly = schedule({ name: "hourly", cron: "0 * * * *", workflow: tick });

  it("ends a wait at its deadline", async () => {
    const { post, get, clock } = await setUpFlows();
    await post(START, SEVEN);
    clock.advance("3d");
    await eventually(async () => (await get("/sessions/invoice-7")).body.output).toBe(0);
  });

  it("keeps schedules, and only from the start on", async () => {
    const clock = testClock();
    const runner = new Runner({ checkpoint: memoryStore(), clock });
    onTestFinished(() => runner.close());
    const server = createServer({ runner, schedules: [hourly], recover: { pollMs: 10 } });
    await runner.runWorkflow(chase, SEVEN.input);
    expect(await runner.describeSession("schedule:hourly")).toBeUndefined();
    server.start();
    await eventually(() => runner.describeSession("schedule:hourly")).toBeDefined();
    clock.advance("1h");
    await eventually(async () => (await runner.listSessions({ agent: "tick" })).sessions).toMatchObject([
      { status: "completed" },
    ]);
  });

  it("runs nothing itself when it has a queue, and hands over starts and sessions that are due", async () => {
    const woken = [];
    let taker: ReturnType<Runner["work"]>;
    const wake = async (session) => {
      woken.push(session.status);
      void taker.takeUp(session).catch(() => {});
    };
    const { post, store, clock, errors, runner } = await setUpFlows({ queue: { wake, check: async () => {} } });
    const elsewhere = new Runner({ checkpoint: store, clock });
    onTestFinished(() => elsewhere.close());
    taker = elsewhere.work({ workflows: [chase], everyMs: false });

    expect((await post(START, SEVEN)).body.status).toBe("waiting");
    await post("/sessions/invoice-7/events", PAYMENT);
    await eventually(async () => (await runner.getSession("invoice-7")).output).toBe(64);
    expect([...new Set(woken)]).toEqual(["running", "waiting"]);
    expect((await post(START, SEVEN)).body).toMatchObject({ status: "completed", data: 64 });
    expect(errors).toEqual([]);
  });

  it.each([
    [{}, "agents or workflows"],
    [{ agents: [chase] }, "A workflow goes in workflows"],
    [{ workflows: [defineAgent({ name: "a", model: "m/m" })] }, "from workflow()"],
    [{ agents: [defineAgent({ name: "chase", model: "m/m" })], workflows: [chase] }, 'named "chase"'],
    [{ workflows: [chase], events: ["paid"] }, "from event()"],
    [{ schedules: [hourly, hourly] }, 'named "hourly"'],
    [{ workflows: [chase], recover: { pollMs: 0 } }, "pollMs"],
  ])("is refused bad lists when the server is made (%#)", (options, words) => {
    expect(() => createServer({ runner: new Runner({ checkpoint: memoryStore() }), ...options })).toThrow(words);
  });
});
