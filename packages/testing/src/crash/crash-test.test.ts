import { defineAgent, image, tool } from "@nonoka/core";
import { byTurn, calls, crashTest, scriptedModel } from "@nonoka/testing";
import { describe, expect, it } from "vitest";

function shop(options, script = byTurn([calls("refund"), "Refunded."])) {
  return () => {
    const ledger = [];
    const refund = tool({
      name: "refund",
      description: "",
      needsApproval: true,
      run: () => ledger.push("order 7"),
      ...options(ledger),
    });
    const agent = defineAgent({ name: "support", model: "scripted/demo", tools: [refund] });
    return { agent, prompt: "Refund me.", providers: [scriptedModel(script)], effects: () => ledger };
  };
}

describe("crashTest", () => {
  it("passes a tool with no recover, and says which crashes need a person", async () => {
    const { inDoubt } = await crashTest(shop(() => ({})));
    expect(inDoubt).toEqual([
      expect.stringContaining("after saving the start of refund"),
      expect.stringContaining("before saving the result of refund"),
    ]);
  });

  it("passes a right recover with nothing left in doubt", async () => {
    const report = await crashTest(
      shop((ledger) => ({ recover: () => (ledger.length ? { outcome: "done", result: 1 } : { outcome: "not_done" }) })),
    );
    expect(report).toEqual({ crashPoints: 12, inDoubt: [] });
  });

  it.each([
    [
      "is wrongly marked idempotent",
      { execution: { idempotent: true } },
      /before saving the result of refund.*happened twice, and once with no crash: "order 7".*Check refund/s,
    ],
    ["has a recover that never finds it", { recover: () => ({ outcome: "not_done" }) }, /happened twice/],
    [
      "has a recover that always finds it",
      { recover: () => ({ outcome: "done", result: 1 }) },
      /effect was lost: "order 7"/,
    ],
  ])("fails a tool that %s", async (_, options, report) => {
    await expect(crashTest(shop(() => options))).rejects.toThrow(report);
  });

  it("refuses a scenario that is broken, or that shares its world between runs", async () => {
    await expect(crashTest(shop(() => ({}), []))).rejects.toThrow(/fails even with no crash.*no reply/);
    const shared = shop(() => ({}))();
    await expect(crashTest(() => ({ ...shared, effects: () => [...shared.effects()] }))).rejects.toThrow(
      /Two runs with no crash differ/,
    );
  });

  it("takes a call through several approvals, and a large picture to the model, at every crash point", async () => {
    const data = Buffer.alloc(300_000, 7).toString("base64");
    const look = ({ messages }) => (messages.at(-1).content.at(-1).data === data ? "Seen." : "Lost.");
    const shot = tool({
      name: "shot",
      description: "",
      execution: { readOnly: true },
      run: () => image({ mediaType: "image/png", data }),
    });
    const approval = ["owner", "manager"].map((by) => ({ tool: "shot", by }));
    const report = await crashTest(() => {
      const asked = [];
      return {
        agent: defineAgent({ name: "support", model: "scripted/demo", tools: [shot], approval }),
        prompt: [image({ mediaType: "image/png", data })],
        providers: [scriptedModel(byTurn([calls("shot"), look]))],
        decide: ({ by }) => asked.push(by) && { type: "approve" },
        effects: () => asked,
        verify: (result) => expect([result.data, asked]).toEqual(["Seen.", ["owner", "manager"]]),
      };
    });
    expect(report.inDoubt).toEqual([]);
  });

  it("refuses a scenario whose call never runs", async () => {
    await expect(crashTest(shop(() => ({}), byTurn([calls("refnud"), "Done."])))).rejects.toThrow(
      /A call never ran: There is no tool/,
    );
  });

  it("fails a tool that remembers its keys only in memory, given a function that makes the agent", async () => {
    const forgetful = () => {
      const ledger = [];
      const agent = () => {
        const seen = new Set();
        const run = (_, { idempotencyKey }) =>
          seen.has(idempotencyKey) || (seen.add(idempotencyKey) && ledger.push("order 7") > 0);
        return defineAgent({
          name: "support",
          model: "scripted/demo",
          tools: [tool({ name: "refund", description: "", execution: { idempotent: true }, run })],
        });
      };
      return {
        agent,
        prompt: "Go",
        providers: [scriptedModel(byTurn([calls("refund"), "Done."]))],
        effects: () => ledger,
      };
    };
    await expect(crashTest(forgetful)).rejects.toThrow(/happened twice/);
  });

  it("fails a run whose answer a crash changes", async () => {
    const echo = byTurn([calls("refund"), ({ messages }) => messages.at(-1).content]);
    const recover = (ledger) => () =>
      ledger.length ? { outcome: "done", result: "something else" } : { outcome: "not_done" };
    await expect(crashTest(shop((ledger) => ({ recover: recover(ledger) }), echo))).rejects.toThrow(
      /The run gave 'something else'/,
    );
  });
});
