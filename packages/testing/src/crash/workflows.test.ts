import { defineAgent, event, RefusedError, tool, workflow } from "@nonoka/core";
import { workflowTool } from "@nonoka/runtime";
import { byTurn, calls, crashTest, says, scriptedModel, sends } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { z } from "zod";

const paid = event("paid", z.object({ cents: z.number() }));
const send = tool({
  name: "send",
  description: "",
  parameters: z.object({ text: z.string() }),
  execution: { idempotent: true },
  run: ({ text }, { deps, idempotencyKey }) => void deps.set(idempotencyKey, text),
});

/** A scenario whose effects are what `send` has sent, and that must have sent just `expected`. */
function sending(more, expected?) {
  return () => {
    const deps = new Map();
    const verify = expected && (() => expect([...deps.values()]).toEqual(expected));
    return { deps, effects: () => [...deps.values()], verify, ...more };
  };
}

const chase = workflow({
  name: "chase",
  input: z.object({ id: z.string() }),
  async run(w, { id }) {
    for (const round of [1, 2, 3]) {
      await w.call(`remind ${round}`, send, { text: `remind ${id} ${round}` });
      const payment = await w.waitFor(`payment ${round}`, paid, { timeout: "3d" });
      if (payment) return w.call("thank", send, { text: `thanks for ${payment.cents}` });
    }
  },
});
const lateEvent = [sends(paid, { cents: 64 }, { after: "4d" })];
const CHASED = ["remind 7 1", "remind 7 2", "thanks for 64"];

describe("crashTest of a workflow", () => {
  it("takes it through a timeout and an event, at every crash point", async () => {
    const report = await crashTest(sending({ workflow: chase, input: { id: "7" }, events: lateEvent }, CHASED));
    expect(report.inDoubt).toEqual([]);
    expect(report.crashPoints).toBeGreaterThan(16);
  });

  it("names a step that is wrongly marked idempotent, and one that a crash leaves in doubt", async () => {
    const paying = (idempotent) => () => {
      const ledger = [];
      const run = async (w) => {
        await w.sleep("wait", "1w");
        await w.step("pay", () => ledger.push("paid"), { idempotent });
      };
      return { workflow: workflow({ name: "pay", run }), effects: () => ledger };
    };
    await expect(crashTest(paying(true))).rejects.toThrow(
      /The workflow is not safe.*before saving the result of step "pay".*happened twice.*Check step "pay"/s,
    );
    expect((await crashTest(paying(false))).inDoubt).toHaveLength(2);
  });

  it.each([Date.now, Math.random])("fails a body that puts %o in an effect's arguments", async (read) => {
    const flow = workflow({ name: "stamp", run: (w) => w.call("send", send, { text: String(read()) }) });
    await expect(crashTest(sending({ workflow: flow, effects: () => [] }))).rejects.toThrow(
      /not deterministic \(code_changed\).*"send" has called send with/,
    );
  });

  it("lets an approval expire, and undoes what was done", async () => {
    const gated = { ...send, name: "gated", needsApproval: { expiresIn: "2d" } };
    const undo = () => ({ tool: send, args: { text: "release" } });
    async function run(w) {
      await w.call("hold", send, { text: `hold` }, { undo });
      await w.call("escalate", gated, { text: "escalate" });
    }
    await crashTest(sending({ workflow: workflow({ name: "hold", run }), decide() {} }, ["hold", "release"]));
  });

  it("runs the children that are listed, and sends an event to the one that waits for it", async () => {
    const parent = workflow({ name: "all", run: (w) => w.start("seven", chase, { id: "7" }) });
    await crashTest(sending({ workflow: parent, children: [chase], events: lateEvent }, CHASED));
    await crashTest(sending({ workflow: parent }, []));
  });

  it("refuses a scenario whose child fails", async () => {
    const child = workflow({ name: "child", run: () => Promise.reject(new RefusedError("No.")) });
    const parent = workflow({ name: "parent", run: (w) => w.start("child", child) });
    await expect(crashTest(sending({ workflow: parent, children: [child] }))).rejects.toThrow(
      /Its child "child" failed/,
    );
  });

  it.each([false, true])("takes an agent's workflowTool to its end, with background: %s", async (background) => {
    const agent = defineAgent({ name: "desk", model: "scripted/demo", tools: [workflowTool(chase, { background })] });
    const first = byTurn([calls("chase", { id: "7" }), background ? "Started." : "Chased."]);
    const script = (request) => (request.messages.at(-1).source === "background" ? says("Chased.") : first(request));
    const scenario = { agent, prompt: "Go", children: [chase], events: lateEvent };
    await crashTest(() => {
      const world = sending({ ...scenario, providers: [scriptedModel(script)] }, CHASED)();
      return { ...world, verify: (result) => expect([result.data, world.effects()]).toEqual(["Chased.", CHASED]) };
    });
  });

  it("says what a scenario that cannot end lacks", async () => {
    const waits = workflow({ name: "waits", run: (w) => w.waitFor("payment", paid) });
    await expect(crashTest(sending({ workflow: waits }))).rejects.toThrow(/waits for the event paid. Add sends/);
    await expect(crashTest(sending({ workflow: waits, events: [sends(paid, {})] }))).rejects.toMatchObject({
      code: "invalid_event",
    });
    expect(() => sends(paid, { cents: 1 }, { after: "soon" })).toThrow(/after must be/);

    async function run(w) {
      await w.call("tick", send, { text: "tick" });
      await w.sleep("day", "1d");
      return w.continueWith();
    }
    const daily = workflow({ name: "daily", run });
    await expect(crashTest(sending({ workflow: daily }))).rejects.toThrow(/has not ended after 1000 deadlines.*runFor/);
    await crashTest(sending({ workflow: daily, runFor: "36h" }, ["tick", "tick"]));
  });
});
