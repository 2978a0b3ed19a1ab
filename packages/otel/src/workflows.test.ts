import { defineAgent, event, RefusedError, tool, workflow } from "@nonoka/core";
import { workflowTool } from "@nonoka/runtime";
import { calls, testClock } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { named, setUp, tree } from "../test/support.js";

const paid = event("paid", z.object({ payer: z.string() }));
const remind = tool({ name: "remind", description: "", run: () => "sent" });
const chase = workflow({
  name: "chase",
  input: z.object({ customer: z.string() }),
  async run(w, { customer }) {
    await w.call("first reminder", remind, {});
    const payment = await w.waitFor("payment", paid, { timeout: "3d" });
    return w.step("book", () => `${payment?.payer} paid for ${customer}`);
  },
});

async function chased(options) {
  const otel = await setUp([], options);
  const runner = otel.boot({ clock: testClock("2031-03-04T08:00:00Z") });
  await runner.runWorkflow(chase, { customer: "Annabel" }, { sessionId: "s" });
  await runner.signal("s", paid, { payer: "Bertrand" });
  await runner.resume(chase, "s");
  return { ...otel, all: await otel.spans() };
}

describe("a workflow", () => {
  it("has a span for each time that it is woken, with its steps' keys, and no error or content", async () => {
    const { all, bodies } = await chased({});
    expect(tree(all)).toEqual([
      "invoke_workflow chase",
      "  execute_tool remind",
      "invoke_workflow chase",
      "  execute_tool w.step",
    ]);
    expect(all.flatMap(({ attributes }) => attributes["nonoka.step.id"] ?? [])).toEqual(["first reminder", "book"]);
    const [first, second] = named(all, "invoke_workflow chase");
    expect(first.attributes).toMatchObject({
      "gen_ai.operation.name": "invoke_workflow",
      "gen_ai.workflow.name": "chase",
      "nonoka.run.status": "waiting",
      "nonoka.run.wake_at": "2031-03-07T08:00:00.000Z",
    });
    expect(JSON.stringify(second.events)).toMatch(/nonoka.event.name.*paid/);
    expect(bodies.join()).not.toMatch(/Annabel|Bertrand/);
  });

  it("has its input, its events' data and its result with captureContent", async () => {
    const [first, second] = named((await chased({ captureContent: true })).all, "invoke_workflow chase");
    expect(first.attributes["nonoka.workflow.input"]).toBe('{"customer":"Annabel"}');
    expect(JSON.stringify(second.events)).toContain("Bertrand");
    expect(second.attributes["nonoka.workflow.result"]).toBe("Bertrand paid for Annabel");
  });

  it("nests under the call of its workflowTool, and neither its wait nor a cancel is an error", async () => {
    const { runner, spans } = await setUp([calls("chase", { customer: "Annabel" })]);
    const agent = defineAgent({ name: "desk", model: "scripted/demo", tools: [workflowTool(chase)] });
    await runner.cancel((await runner.runReact(agent, "Go")).sessionId);
    expect(tree(await spans())).toEqual([
      "invoke_agent desk",
      "  turn",
      "    chat demo",
      "    execute_tool chase",
      "      invoke_workflow chase",
      "        execute_tool remind",
    ]);
  });

  it("keeps the results of failed undos out of its error's message, with captureErrors", async () => {
    const { runner, spans } = await setUp([], { captureErrors: true });
    const release = tool({ name: "release", description: "", run: () => Promise.reject(new RefusedError("Annabel")) });
    async function run(w) {
      await w.call("hold", remind, {}, { undo: () => ({ tool: release, args: {} }) });
      throw new Error("Gave up.");
    }
    await runner.runWorkflow(workflow({ name: "hold", run }));
    expect(named(await spans(), "invoke_workflow hold")[0].status).toEqual({ code: 2, message: "Gave up." });
  });
});
