import { defineAgent, event, image, ModelError, plan, schedule, textOf, tool, workflow } from "@nonoka/core";
import { agentTool, inMemoryBackend, memoryStore, Runner, workflowTool } from "@nonoka/runtime";
import { Hono } from "hono";
import { describe, expect, it, onTestFinished } from "vitest";
import { z } from "zod";
import { framesOf } from "../../test/fixtures.js";
import { mount } from "../http/mount.js";
import { createServer } from "../index.js";
import { principalOf } from "./callers.js";
import { Limiter } from "./limits.js";

// Each route in the OpenAPI document is asked by each kind of caller, about each of some sessions in which every field
// that customers must not see says SECRET, and every field of another tenant's says GLOBEX.

const CALLERS = {
  nobody: undefined,
  customer: { owner: "ann", tenant: "acme" },
  neighbour: { owner: "bob", tenant: "acme" },
  namesake: { owner: "ann", tenant: "globex" },
  tenantless: { owner: "ann" },
  staff: { name: "sam", roles: ["manager"], tenant: "acme" },
  rival: { name: "sam", roles: ["manager"], tenant: "globex" },
  tenantlessStaff: { name: "sam", roles: ["manager"] },
  operator: { allOwners: true },
};
const KINDS = { staff: "staff", rival: "staff", tenantlessStaff: "staff", operator: "operator" };
const SEES_ANN = ["customer", "staff", "operator"];
const CHATS = ["completed", "paused", "failed", "doubtful", "waiting", "background"];
const FLOWS = ["flow-completed", "flow-paused", "flow-waiting", "flow-failed"];
const SESSIONS = [...CHATS, "planned", ...FLOWS];

const OF_AGENT = ["startRun", "sendMessage", "chat", "getChat", "followChat", "rejoinChat"];

const INPUT = { note: "SECRET input" };
const noted = event("SECRET-event", z.string());
const message = { id: "m", role: "user", parts: [{ type: "text", text: "completed" }] };

/** A new route fails the first test until it is listed here, with who may use it and what to send it. */
const ROUTES = {
  startRun: {
    callers: "customer staff operator",
    body: (id) => ({ prompt: id, sessionId: id, supersede: true, wait: true }),
  },
  sendMessage: { callers: "customer staff operator", body: (id) => ({ sessionId: id, content: id }) },
  resumeRun: { callers: "customer staff operator", body: () => ({ wait: true }) },
  startWorkflow: { callers: "staff operator", body: (id) => ({ sessionId: `new-${id}`, input: INPUT, wait: true }) },
  listEvents: { callers: "staff operator" },
  sendEvent: { callers: "staff operator", body: () => ({ name: noted.name, data: "SECRET data" }) },
  listSchedules: { callers: "staff operator" },
  listScheduleTimes: { callers: "staff operator" },
  listCosts: { callers: "staff operator", query: "?from=0" },
  listSessions: { callers: "customer staff operator" },
  getSession: { callers: "customer staff operator", query: "?messages=true" },
  cancelSession: { callers: "customer staff operator", body: () => ({}) },
  forkSession: { callers: "staff operator", body: () => ({}) },
  deleteSession: { callers: "staff operator" },
  eraseOwner: { callers: "staff operator" },
  listRecords: { callers: "staff operator" },
  watchSession: { callers: "customer staff operator" },
  getTrace: { callers: "staff operator" },
  getOutline: { callers: "staff operator" },
  getOverview: { callers: "staff operator" },
  getRowDetails: { callers: "staff operator", query: "?row=run-1" },
  searchSession: { callers: "staff operator", query: "?text=SECRET" },
  getPlan: { callers: "staff operator" },
  getPlanStep: { callers: "staff operator", query: "?step=SECRET" },
  getMedia: { callers: "customer staff operator" },
  chat: {
    callers: "customer staff operator",
    body: (id) => ({ id, supersede: true, messages: [{ ...message, parts: [{ type: "text", text: id }] }] }),
  },
  getChat: { callers: "customer staff operator" },
  followChat: { callers: "customer staff operator", isEndless: true },
  rejoinChat: { callers: "customer staff operator" },
  callMcp: {
    callers: "customer staff operator",
    body: (sessionId) => ({
      jsonrpc: "2.0",
      id: 1,
      method: "tools/call",
      params: { name: "run_status", arguments: { sessionId } },
    }),
  },
  listenToMcp: { callers: "customer staff operator" },
  endMcpSession: { callers: "customer staff operator" },
  listAgents: { callers: "customer staff operator" },
  checkHealth: { callers: "public" },
  getOpenApi: { callers: "public" },
};

const declared = { description: "SECRET description", parameters: z.object({ note: z.string() }) };
const call = (name, args = { note: "SECRET argument" }) => ({
  type: "tool_call",
  name,
  arguments: JSON.stringify(args),
});
const tools = [
  tool({
    ...declared,
    name: "lookup",
    execution: { readOnly: true },
    run(_, ctx) {
      ctx.progress("SECRET progress");
      return { row: "SECRET result", scan: image({ data: btoa("SECRET"), mediaType: "image/SECRET" }) };
    },
  }),
  tool({
    ...declared,
    name: "broken",
    execution: { readOnly: true },
    run: () => Promise.reject(new Error("SECRET error")),
  }),
  tool({ ...declared, name: "refund", needsApproval: { by: "manager", reason: "SECRET reason" }, run: () => "SECRET" }),
  tool({ ...declared, name: "wire", timeoutMs: 1, run: () => new Promise(() => {}) }),
];
/** It does what the id of its session names. */
const flow = workflow({
  name: "flow",
  description: "SECRET description",
  input: declared.parameters,
  async run(w) {
    await w.step("SECRET step key", () => "SECRET step result");
    const isOwn = FLOWS.includes(w.sessionId);
    if (isOwn) await w.waitFor("SECRET wait", noted);
    const later = Promise.all([w.sleep("SECRET sleep", "1d"), w.waitFor("SECRET wait 2", noted.for("SECRET"))]);
    if (w.sessionId === "flow-paused") await w.call("SECRET call", tools[2], { note: "SECRET argument" });
    if (w.sessionId === "flow-failed") throw new Error("SECRET throw");
    if (w.sessionId.endsWith("waiting")) await later;
    return "SECRET output";
  },
});
const helper = defineAgent({ name: "helper", model: "SECRET/model", systemPrompt: "helper" });
const agent = defineAgent({
  name: "support",
  model: "SECRET/model",
  systemPrompt: "SECRET system prompt",
  tools: [...tools, agentTool(helper), workflowTool(flow), workflowTool(flow, { name: "later", background: true })],
  extensions: [
    {
      name: "SECRET-guard",
      beforeTurn: () => ({ feedback: "SECRET guidance", state: "SECRET state" }),
      beforeFinalAnswer: () => ({ replacementContent: "All done." }),
    },
  ],
});

/** A scripted model, which does what the latest prompt names. */
const model = {
  name: "SECRET",
  async generate({ messages, system, onDelta }) {
    const at = messages.findLastIndex(({ role, source }) => role === "user" && !source);
    const [wanted, isFirst] = [textOf(messages[at]), !messages.slice(at).some(({ role }) => role === "assistant")];
    onDelta?.({ type: "reasoning", text: "SECRET reasoning" });
    const thought = [
      { type: "reasoning", text: "SECRET reasoning", opaque: "SECRET signature" },
      { type: "reasoning", text: "", vendorTool: { name: "search", input: "SECRET query" } },
    ];
    if (isFirst && system !== "helper") {
      const last =
        { paused: call("refund"), doubtful: call("wire"), waiting: call("flow"), background: call("later") }[wanted] ??
        [];
      const content = [
        ...thought,
        { type: "text", text: "SECRET aside" },
        call("lookup"),
        call("broken"),
        call("helper", { task: "SECRET task" }),
        last,
      ];
      return { finish: "tool_calls", content: content.flat(), warnings: ["SECRET warning"] };
    }
    if (wanted === "failed") throw new ModelError("auth", "SECRET key");
    const citations = [{ url: "https://SECRET.example", title: "SECRET title", quote: "SECRET quote" }];
    onDelta?.({ type: "text", text: "SECRET draft" });
    return { finish: "stop", content: [...thought, { type: "text", text: "SECRET draft", citations }] };
  },
};

async function world() {
  const logger = { debug() {}, info() {}, warn() {}, error() {} };
  const runner = new Runner({
    providers: [model],
    checkpoint: memoryStore(),
    memory: inMemoryBackend(),
    observability: { logger },
  });
  onTestFinished(() => runner.close());
  const ann = { ...CALLERS.customer, metadata: { note: "SECRET metadata" } };
  const photo = image({ data: Buffer.alloc(20_000, "ANN "), mediaType: "image/png" });
  const steps = plan("SECRET objective").step("SECRET", tools[0], { note: "SECRET" }).build();
  for (const sessionId of CHATS)
    await runner.runReact(agent, [{ type: "text", text: sessionId }, photo], { ...ann, sessionId });
  await runner.runPlan(agent, steps, { ...ann, sessionId: "planned" });
  for (const sessionId of FLOWS) {
    await runner.signal(sessionId, noted, "SECRET data");
    await runner.runWorkflow(flow, INPUT, { ...ann, sessionId });
  }
  await runner.work({ agents: [agent], everyMs: false }).idle();
  await runner.runReact(agent, "GLOBEX", { owner: "ann", tenant: "globex" });
  const [{ content }] = (await runner.getSession("completed")).messages;
  const auth = ({ headers }) => CALLERS[headers.get("who")];
  const server = createServer({
    runner,
    agents: [agent],
    workflows: [flow],
    events: [noted],
    schedules: [
      schedule({ name: "yearly", cron: "0 0 1 1 *", workflow: flow, input: INPUT, tenant: "acme" }),
      schedule({ name: "GLOBEX", cron: "0 0 1 1 *", workflow: flow, input: INPUT, tenant: "globex" }),
    ],
    auth,
    recover: false,
    logger,
  });

  async function ask(who, { method, path, operationId }, id, agent = "support") {
    const { body, query = "", isEndless } = ROUTES[operationId];
    const names = { id, agent, workflow: "flow", schedule: "yearly", owner: "ann", media: content[1].stored.id };
    const url = `http://127.0.0.1${path.replace(/{(\w+)}/g, (_, name) => names[name])}${query}`;
    const init = { method: method.toUpperCase(), headers: { who }, body: body && JSON.stringify(body(id)) };
    const response = await server.fetch(new Request(url, init));
    if (!isEndless || !response.ok) return { status: response.status, text: await response.text() };
    for await (const { data } of framesOf(response))
      if (data) return { status: response.status, text: JSON.stringify(data) };
  }
  const lengths = async () => (await runner.listSessions(CALLERS.customer)).sessions.map(({ length }) => length);
  return { ask, lengths, server };
}

const blank = createServer({ runner: new Runner({ checkpoint: memoryStore() }), agents: [], recover: false });
const { paths } = await (await blank.fetch(new Request("http://127.0.0.1/openapi.json"))).json();
const operations = Object.entries(paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({ path, method, ...operation })),
);

it("has every route in its document, each with the callers that are expected here", () => {
  const documented = operations.map((each) => [each.operationId, each["x-callers"]?.join(" ") ?? "public"]);
  expect(Object.fromEntries(documented)).toEqual(
    Object.fromEntries(Object.entries(ROUTES).map(([name, { callers }]) => [name, callers])),
  );
  expect(blank.app.routes).toHaveLength(operations.length);
});

it("refuses everyone a route that names no callers", async () => {
  const app = new Hono();
  const route = { name: "forgotten", method: "get", path: "/", handle: async () => ({ status: 204 }) };
  const gateway = {
    onRequest() {},
    authenticate: async () => principalOf({ allOwners: true }),
  };
  mount(app, route, { closing: new AbortController().signal, limiter: new Limiter() }, gateway);
  expect((await app.request("/")).status).toBe(403);
});

it("has planted what it looks for, where staff do see it", async () => {
  const { ask } = await world();
  const records = operations.find(({ operationId }) => operationId === "listRecords");
  const texts = await Promise.all(SESSIONS.map(async (id) => (await ask("staff", records, id)).text));
  for (const what of "system prompt,description,argument,result,error,reason,reasoning,query,task,draft,guidance,metadata,key,objective,input,data,step key,step result,sleep,throw,output".split(
    ",",
  ))
    expect(texts.join()).toContain(`SECRET ${what}`);
  expect(texts[SESSIONS.indexOf("background")]).toMatch(/"run_started"[^}]*"source":"background"[^}]*SECRET output/);
});

it.each(["customer", "operator"])("does not let %s start a workflow by naming it as an agent", async (who) => {
  const { ask, lengths } = await world();
  const before = await lengths();
  for (const operation of operations.filter(({ path }) => path.includes("{agent}")))
    expect(await ask(who, operation, "new", "flow")).toMatchObject({
      status: 404,
      text: expect.stringContaining("agent_not_found"),
    });
  expect(await lengths()).toEqual(before);
});

it.each(CHATS)(
  "tells a customer no secret over MCP, in the progress or the result of a run that is %s",
  async (prompt) => {
    const { server } = await world();
    async function call(who) {
      const params = { name: "support", arguments: { prompt, requestId: "r" }, _meta: { progressToken: 1 } };
      const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params });
      return (
        await server.fetch(new Request("http://127.0.0.1/mcp", { method: "POST", headers: { who }, body }))
      ).text();
    }
    expect(await call("staff")).toContain("lookup: SECRET progress");
    const text = await call("customer");
    expect(text).toMatch(/lookup: ok.*"structuredContent":{"sessionId"/s);
    expect(text).not.toContain("SECRET");
  },
);

describe.each(operations)("$operationId", (operation) => {
  const { callers } = ROUTES[operation.operationId] ?? {};

  it.each(Object.keys(CALLERS))("gives %s only what is theirs", async (who) => {
    const { ask, lengths } = await world();
    const before = await lengths();
    const kind = KINDS[who] ?? "customer";
    for (const id of SESSIONS) {
      const { status, text } = await ask(who, operation, id);
      if (callers === "public") expect(status).toBe(200);
      else if (who === "nobody") expect(status).toBe(401);
      else if (!callers.includes(kind)) expect(status).toBe(403);
      // It is kept for a session of their own that may yet come, so it does not tell them that the id is taken.
      else if (operation.operationId === "sendEvent") expect(status).toBe(202);
      else if (!SEES_ANN.includes(who) && operation.path.startsWith("/sessions/")) expect(status).toBe(404);
      else expect(status).toBe(expectedStatus(operation.operationId, who, id));

      if (kind === "customer") expect(text).not.toContain("SECRET");
      if (!["namesake", "rival", "operator"].includes(who)) expect(text).not.toContain("GLOBEX");
      if (!SEES_ANN.includes(who)) expect(text).not.toMatch(/ANN |"acme".*"ann"|"ann".*"acme"/);
    }
    if (!SEES_ANN.includes(who)) expect(await lengths()).toEqual(before);
  });
});

/** For a caller who may use the route, and who may see the session if it names one. */
function expectedStatus(name, who, id) {
  if (name === "resumeRun" && who === "customer" && id === "planned") return 403;
  if (name.startsWith("getPlan") && id !== "planned") return 400;
  if (name === "listScheduleTimes" && !SEES_ANN.includes(who)) return 404;
  if (name === "getMedia" && !CHATS.includes(id)) return 404;
  if (FLOWS.includes(id) && who === "customer" && ["resumeRun", "cancelSession"].includes(name)) return 403;
  if (FLOWS.includes(id) && SEES_ANN.includes(who) && OF_AGENT.includes(name)) return 409;
  if (name === "rejoinChat" && !(SEES_ANN.includes(who) && CHATS.includes(id))) return 204;
  // The name is ambiguous without a tenant.
  if (name === "eraseOwner" && who === "operator") return 400;
  return { forkSession: 201, deleteSession: 204, sendMessage: 202, listenToMcp: 405, endMcpSession: 405 }[name] ?? 200;
}
