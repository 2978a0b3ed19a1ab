import { defineAgent, externalTool, tool } from "@nonoka/core";
import { byTurn, calls } from "@nonoka/testing";
import fc from "fast-check";
import { expect, it } from "vitest";
import { z } from "zod";
import { agentWith, decideAll, setUp, spy } from "../../test/kit.js";
import { agentTool } from "../index.js";

const parameters = z.object({ cents: z.number(), note: z.string().default("none") });
const over =
  (limit) =>
  ({ cents }) =>
    cents > limit;
const SCRIPT = byTurn([calls("pay", { cents: 100 }), "Done."]);

/** Approves whatever is asked, with these edits in turn, and gives who was asked about what. */
async function approveAll(options, edits = [], more = {}) {
  const log = [];
  const agent = agentWith({ tools: [spy("pay", log, { parameters, ...options.tool })], approval: options.rules ?? [] });
  const { runner, warnings } = setUp(SCRIPT, more);
  const asked = [];
  let result = await runner.runReact(agent, "Go");
  while (result.status === "paused") {
    const [{ by, args, reason }] = result.pending;
    const cents = edits[asked.push([by, args.cents, ...(reason ? [reason] : [])]) - 1];
    result = await runner.resume(
      agent,
      result.sessionId,
      decideAll(result, { type: "approve", args: cents && { cents } }),
    );
  }
  return { asked, paid: log.map(([, { cents }]) => cents), warnings };
}

it("asks each role whose rule applies, the owner first, and lets a role stand for anyone of the staff", async () => {
  const rules = [
    { tool: "*" },
    { tool: "pay", by: "manager" },
    { tool: "pay", by: "director", when: over(500) },
    { tool: "p*", by: "manager" },
  ];
  const { asked, paid } = await approveAll({ rules, tool: { needsApproval: { by: "owner" } } });
  expect([asked, paid]).toEqual([
    [
      ["owner", 100],
      ["manager", 100],
    ],
    [100],
  ]);
});

it("never lets the owner's approval stand for the staff's", async () => {
  const rules = [{ tool: "pay", by: "owner" }];
  const hooks = { onToolStartIntercept: () => ({ needsApproval: "Odd." }) };
  expect((await approveAll({ rules, tool: { needsApproval: true } })).asked).toEqual([
    ["owner", 100],
    [undefined, 100],
  ]);
  expect((await approveAll({ rules }, [], { hooks })).asked).toEqual([
    ["owner", 100],
    [undefined, 100, "Odd."],
  ]);
});

it("runs a call only with values that everyone whose rule applies to them has approved, whoever edits it", async () => {
  const amount = fc.constantFrom(10, 100, 1000);
  const rule = fc.record({ by: fc.constantFrom("owner", "clerk", "manager"), limit: fc.constantFrom(0, 50, 500) });
  const property = fc.asyncProperty(
    fc.array(rule, { maxLength: 4 }),
    fc.array(fc.option(amount, { nil: undefined }), { maxLength: 4 }),
    async (limits, edits) => {
      const rules = limits.map(({ by, limit }) => ({ tool: "pay", by, when: over(limit) }));
      const { asked, paid } = await approveAll({ rules }, edits);
      const approved = asked.map(([by, cents], index) => [by, edits[index] ?? cents]);
      const since = approved.slice(approved.findLastIndex(([, cents]) => cents !== paid[0]) + 1);
      expect(paid).toEqual([approved.at(-1)?.[1] ?? 100]);
      for (const { by, limit } of limits) if (paid[0] > limit) expect(since).toContainEqual([by, paid[0]]);
    },
  );
  await fc.assert(property, { seed: 13, numRuns: 150 });
});

it("holds a sub-agent's call to its parent's stricter rule, and a waiting call to a rule that a deploy has added", async () => {
  const log = [];
  const child = agentWith({
    name: "child",
    systemPrompt: "child",
    tools: [spy("pay", log, { parameters, needsApproval: { by: "owner" } })],
  });
  const parent = (approval) => agentWith({ tools: [agentTool(child)], approval });
  const { runner } = setUp((request) =>
    (request.system === "child" ? SCRIPT : byTurn([calls("child", { task: "Pay" }), "Done."]))(request),
  );
  const first = await runner.runReact(parent([]), "Go");
  const second = await runner.resume(parent([{ tool: "pay", by: "manager" }]), first.sessionId, decideAll(first));
  expect([first.pending[0].by, second.pending[0].by, log]).toEqual(["owner", "manager", []]);
});

it("tells the log, and not the owner, what a check threw", async () => {
  const when = () => Promise.reject(new Error("db-7 is down"));
  const { asked, warnings } = await approveAll({ rules: [{ tool: "pay", by: "owner", when, reason: "Sure?" }] });
  expect([asked, warnings]).toEqual([[["owner", 100, "Sure?"]], [expect.stringContaining("db-7")]]);
});

it("commits no decision if mayAnswer refuses one", async () => {
  const log = [];
  const agent = agentWith({
    tools: [spy("a", log, { needsApproval: { by: "owner" } }), spy("b", log, { needsApproval: true })],
  });
  const { runner } = setUp([calls(["a"], ["b"]), "Done."]);
  const paused = await runner.runReact(agent, "Go");
  const resumed = runner.resume(agent, paused.sessionId, {
    ...decideAll(paused),
    mayAnswer: ({ by }) => by === "owner",
  });
  await expect(resumed).rejects.toMatchObject({ code: "forbidden" });
  expect([(await runner.getSession(paused.sessionId)).pending, log]).toEqual([paused.pending, []]);
});

it.each([
  [() => tool({ name: "t", description: "", run() {}, by: "manager" }), 'needsApproval: { by: "manager" }'],
  [() => tool({ name: "t", description: "", run() {}, needsApproval: { by: undefined } }), "needsApproval"],
  [() => tool({ name: "t", description: "", run() {}, needsApproval: { role: "manager" } }), "needsApproval"],
  [() => externalTool({ name: "t", description: "", by: undefined }), "needs a role"],
  [() => externalTool({ name: "t", description: "", by: " " }), "needs a role"],
  [() => defineAgent({ name: "a", approval: [{ tool: "t", by: "Owner" }] }), "in lower case"],
  [() => defineAgent({ name: "a", approval: [{ tool: "t", by: undefined }] }), "approval must be"],
])("refuses a role that would come to mean anyone: %#", (define, message) => {
  expect(define).toThrow(message);
});
