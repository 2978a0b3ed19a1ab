import { defineAgent, tool } from "@nonoka/core";
import { memoryStore, Runner } from "@nonoka/runtime";
import { calls, replay, scriptedModel } from "@nonoka/testing";
import { describe, expect, it } from "vitest";

const APPROVE = { type: "approve" };

function desk(role = "manager") {
  const needsApproval = { by: "owner", when: (_, { tenant }) => tenant === "acme" };
  return defineAgent({
    name: "desk",
    model: "scripted/a",
    tools: [tool({ name: "refund", description: "", needsApproval, run: (args) => args })],
    approval: [{ tool: "refund", by: role, when: ({ cents }) => cents > 50 }],
  });
}

async function recorded(decisions) {
  const model = scriptedModel([calls("refund", { cents: 100 }), "Done."]);
  const runner = new Runner({ providers: [model], checkpoint: memoryStore() });
  let result = await runner.runReact(desk(), "Refund me.", { sessionId: "s", owner: "ada", tenant: "acme" });
  for (const decision of decisions)
    result = await runner.resume(desk(), "s", { decisions: { [result.pending[0].id]: decision } });
  return (agent) => replay({ runner, agent, sessionId: "s" });
}

describe("replay of a call that needs several approvals, in a tenant", () => {
  it.each([
    ["both approve", [APPROVE, APPROVE]],
    ["the second rejects", [APPROVE, { type: "reject" }]],
    ["the second has not answered", [APPROVE]],
    ["the second edits it below their own limit", [APPROVE, { type: "approve", args: { cents: 10 } }, APPROVE]],
  ])("matches when %s", async (_, decisions) => {
    expect(await (await recorded(decisions))(desk())).toMatchObject({ matches: true });
  });

  it("reports that someone else would approve it today", async () => {
    const { report } = await (await recorded([APPROVE, APPROVE]))(desk("clerk"));
    expect(report).toMatch(/by "owner", then "manager" for.*by "owner", then "clerk" for/s);
  });
});
