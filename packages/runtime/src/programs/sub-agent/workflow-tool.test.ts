import { plan, textOf } from "@nonoka/core";
import { memoryStore, workflowTool } from "@nonoka/runtime";
import { calls } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { agentWith, decideAll, failingAt, lastSeen, resultsSeen, spy } from "../../../test/kit.js";
import { DAY, flowOf, inTime, paid, S, START } from "../../../test/workflows.js";

const input = z.object({ cents: z.number(), ref: z.string().default(() => crypto.randomUUID()) });

function refundFlow(log, { key = "pay", last = (w) => w.sleep("settle", "1d"), ...options } = {}) {
  const undo = () => ({ tool: spy("reverse", log), args: {} });
  async function run(w, args) {
    await w.call(key, spy("pay", log, options), args, { undo });
    await last(w);
    return { refunded: args.cents };
  }
  return flowOf(run, { name: "refund", input });
}

const SCRIPT = ({ messages }) => (messages.length === 1 ? calls("refund", { cents: 5 }) : "Done.");

describe("a workflow as a tool", () => {
  it("makes its agent's run wait, and gives the model its result", async () => {
    const log = [];
    const agent = agentWith({ tools: [workflowTool(refundFlow(log))] });
    const { runner, again, clock } = inTime({ script: SCRIPT });
    expect(await runner.runReact(agent, "Go", S)).toMatchObject({ status: "waiting", wakeAt: START + DAY });
    await expect(runner.runReact(agent, "More", S)).rejects.toThrow(/waits for a time or an event/);
    clock.advance("1d");
    const other = again();
    await other.work({ agents: [agent], everyMs: false }).idle();
    const { answer, messages } = await other.getSession("s");
    expect([answer, textOf(messages[2])]).toEqual(["Done.", '{"refunded":5}']);
    expect(log).toHaveLength(1);
  });

  it("is entered again after a crash, and is never itself in doubt", async () => {
    const log = [];
    const agent = agentWith({
      tools: [workflowTool(refundFlow(log, { last: (w) => w.step("look", () => 1, { readOnly: true }) }))],
    });
    const store = memoryStore();
    const { again } = inTime({ script: SCRIPT, checkpoint: store });
    const checkpoint = failingAt(store, (record) => record.type === "tool_finished" && record.tool === "w.step");
    await expect(again({ checkpoint }).runReact(agent, "Go", S)).rejects.toThrow();
    expect(await again().resume(agent, "s")).toMatchObject({ status: "completed" });
    expect(log).toHaveLength(1);
  });

  it("is bound by its caller's approval rules", async () => {
    const agent = agentWith({ tools: [workflowTool(refundFlow([]))], approval: [{ tool: "pay", by: "manager" }] });
    const { pending } = await inTime({ script: SCRIPT }).runner.runReact(agent, "Go");
    expect(pending).toMatchObject([{ tool: "pay", by: "manager", agent: "refund", step: "pay" }]);
  });

  it("undoes its calls when it throws, and the model is told", async () => {
    const log = [];
    const agent = agentWith({
      tools: [workflowTool(refundFlow(log, { last: () => Promise.reject(new Error("Closed.")) }))],
    });
    const { runner, model } = inTime({ script: SCRIPT });
    await runner.runReact(agent, "Go");
    expect(resultsSeen(model)[0]).toMatch(/^Workflow "refund" failed \(error\): Closed\./);
    expect(log.at(-1)).toBe("reverse");
  });

  it.each([
    ["an agent", (tool) => [agentWith({ tools: [tool] }), (runner, root) => runner.runReact(root, "Go", S)]],
    [
      "a plan",
      (tool) => [
        agentWith({ tools: [tool] }),
        (runner, root) => runner.runPlan(root, plan("Go").step("it", tool, { cents: 5 }).build(), S),
      ],
    ],
    [
      "a workflow",
      (tool) => [
        flowOf((w) => w.call("it", tool, { cents: 5 })),
        (runner, root) => runner.runWorkflow(root, undefined, S),
      ],
    ],
  ])("under %s throws code_changed for the whole session, which then goes on with the old code", async (_, rootFor) => {
    const log = [];
    const [root, start] = rootFor(workflowTool(refundFlow(log)));
    const [changed] = rootFor(workflowTool(refundFlow(log, { key: "transfer" })));
    const { runner, clock } = inTime({ script: SCRIPT });
    await start(runner, root);
    clock.advance("1d");
    const before = await runner.describeSession("s");
    await expect(runner.checkResume(changed, "s")).rejects.toMatchObject({ code: "code_changed" });
    await expect(runner.resume(changed, "s")).rejects.toMatchObject({ code: "code_changed" });
    expect(await runner.describeSession("s")).toEqual(before);
    expect(await runner.resume(root, "s")).toMatchObject({ status: "completed" });
    expect(log).toHaveLength(1);
  });
});

describe("a workflow in the background", () => {
  const chat = ({ messages }) => {
    const last = messages.at(-1);
    if (last.role === "tool") return "It is on its way.";
    if (last.source === "background") return "It has come through.";
    return textOf(last) === "Refund me." ? calls("refund", { cents: 5 }) : "Not yet.";
  };

  async function started(flow, options = {}, settings = {}) {
    const agent = agentWith({ tools: [workflowTool(flow, { background: true })], ...options });
    const set = inTime({ script: chat, ...settings });
    expect(await set.runner.runReact(agent, "Refund me.", { ...S, owner: "ann" })).toMatchObject({
      data: "It is on its way.",
    });
    const { sessionId: childId } = JSON.parse(resultsSeen(set.model)[0]);
    const worker = set.runner.work({ agents: [agent], everyMs: false });
    await worker.idle();
    const said = async () =>
      (await set.runner.getSession("s")).messages.filter(({ source }) => source === "background").map(textOf);
    return { ...set, agent, worker, childId, said };
  }

  it("lets the chat go on, and its result starts the next run", async () => {
    const { runner, agent, clock, worker, childId, said } = await started(refundFlow([]));
    expect(await runner.describeSession(childId)).toMatchObject({ status: "waiting", owner: "ann" });
    expect(await runner.runReact(agent, "Any news?", S)).toMatchObject({ data: "Not yet." });
    clock.advance("1d");
    await worker.idle();
    expect(await said()).toEqual([
      expect.stringMatching(/\(refund\) started in the background has completed, with the result \{"refunded":5\}$/),
    ]);
    expect(await runner.getSession("s")).toMatchObject({ answer: "It has come through." });
  });

  it("gives its result with every space and line break", async () => {
    const { said } = await started(
      flowOf(async () => "def f():\n    return 1", { name: "refund", input: z.object({ cents: z.number() }) }),
    );

    expect(await said()).toEqual([expect.stringContaining(JSON.stringify("def f():\n    return 1"))]);
  });

  it("is heard of at the next turn of a run that is paused meanwhile", async () => {
    const tools = (flow) => [workflowTool(flow, { background: true }), spy("ask", [], { needsApproval: true })];
    const flow = refundFlow([]);
    const script = (request) => (textOf(request.messages.at(-1)) === "Ask." ? calls("ask", {}) : chat(request));
    const { runner, model, agent, clock, worker, said } = await started(flow, { tools: tools(flow) }, { script });
    const paused = await runner.runReact(agent, "Ask.", S);
    clock.advance("1d");
    await worker.idle();
    expect(await said()).toEqual([]);
    await runner.resume(agent, "s", decideAll(paused));
    expect(lastSeen(model)).toMatch(/has completed/);
  });

  it("is heard of once, though its worker dies after it has sent the result", async () => {
    const flow = refundFlow([]);
    const { store, again, clock, worker, childId, said } = await started(flow);
    clock.advance("1d");
    const checkpoint = failingAt(store, ({ type }) => type === "result_sent");
    await expect(again({ checkpoint }).resume(flow, childId)).rejects.toThrow();
    await worker.idle();
    expect(await said()).toHaveLength(1);
  });

  it("is heard of when it is cancelled", async () => {
    const { runner, worker, childId, said } = await started(refundFlow([]));
    await runner.cancel(childId);
    await worker.idle();
    expect(await said()).toEqual([expect.stringMatching(/was cancelled\.$/)]);
  });

  it("cannot escape its agent's approval rules", async () => {
    const log = [];
    const approval = [{ tool: "pay", when: ({ cents }) => cents > 1, by: "manager", expiresIn: "2d" }];
    const { runner, childId } = await started(refundFlow(log), { approval });
    expect((await runner.getSession(childId)).pending).toMatchObject([
      { tool: "pay", by: "manager", expiresAt: START + 2 * DAY },
    ]);
    expect(log).toEqual([]);
  });
});

describe("w.start", () => {
  const child = flowOf((w, { id }) => w.waitFor("payment", paid).then(({ cents }) => `${id}: ${cents}`), {
    name: "child",
    input: z.object({ id: z.string() }),
  });
  const parentOf = (options = () => {}) =>
    flowOf((w) => w.map("each", ["a", "b"], String, (w, id) => w.start("chase", child, { id }, options(id))));

  it("gives each child a session from its key, which a worker runs after the parent has ended", async () => {
    const { runner } = inTime();
    const { data: ids } = await runner.runWorkflow(parentOf(), undefined, { ...S, tenant: "acme" });
    expect(ids).toEqual(["s:each:a:chase", "s:each:b:chase"]);
    await runner.signal(ids[1], paid, { cents: 5 });
    await runner.work({ workflows: [child], everyMs: false }).idle();
    expect(await runner.getSession(ids[0])).toMatchObject({ status: "waiting", events: ["paid"], tenant: "acme" });
    expect(await runner.getSession(ids[1])).toMatchObject({ status: "completed", output: "b: 5" });
  });

  it("keeps the keys out of the id of a customer's session", async () => {
    const { data } = await inTime().runner.runWorkflow(parentOf(), undefined, { ...S, owner: "ada" });
    expect(data).toEqual([expect.stringMatching(/^child-[\w-]+$/), expect.stringMatching(/^child-[\w-]+$/)]);
  });

  it("starts no second child after a crash, or in a fork", async () => {
    const store = memoryStore();
    const { runner, again } = inTime({ checkpoint: store });
    const checkpoint = failingAt(store, ({ type, tool }) => type === "tool_finished" && tool === "w.start");
    await expect(again({ checkpoint }).runWorkflow(parentOf(), undefined, S)).rejects.toThrow();
    const { data } = await runner.resume(parentOf(), "s");
    expect(await runner.resume(parentOf(), await runner.fork("s", { at: 1 }))).toMatchObject({ data });
    expect((await runner.listSessions({ agent: "child" })).sessions).toHaveLength(2);
  });

  it("leaves a session that has the chosen id as it is, and refuses an id that is someone else's", async () => {
    const parent = parentOf((id) => ({ sessionId: `invoice-${id}` }));
    const { runner } = inTime();
    for (let day = 0; day < 2; day++)
      expect((await runner.runWorkflow(parent)).data).toEqual(["invoice-a", "invoice-b"]);
    expect(await runner.describeSession("invoice-a")).toMatchObject({ length: 3 });
    expect((await runner.runWorkflow(parent, undefined, { tenant: "other" })).termination.message).toMatch(
      /is that of another session/,
    );
  });
});
