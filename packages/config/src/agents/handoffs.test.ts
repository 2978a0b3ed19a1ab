import { handoffsOf, toolsOf, withBackgroundAgents } from "@nonoka/core/internal";
import { describe, expect, it } from "vitest";
import { mistakeIn, project, TOOLS } from "../../test/project.js";

/** Three lines, whose model makes these calls, one in each turn. */
const calling = (...calls: string[]) => `runner: { checkpoint: memory }
providers: { scripted: { replies: [${calls.map((call) => `{ call: ${call} }, `).join("")}Done.] } }
defaults: { model: scripted/any }
`;
const FLOWS = `
import { workflow } from "@nonoka/core";
export const chase = workflow({ name: "chase", run() {} });`;

describe("handoffs in nonoka.yaml", () => {
  it("may go in a circle, up to max_handoffs", async () => {
    const yaml = `${calling("transfer_to_billing", "transfer_to_desk")}agents:
  desk: { handoffs: [billing], max_handoffs: "\${MOST}" }
  billing: { handoffs: agent:desk }`;

    expect(await (await project(yaml, {}, { MOST: "2" })).run("Go", "desk")).toMatchObject({ data: "Done." });
    expect(await (await project(yaml, {}, { MOST: "1" })).run("Go", "desk")).toMatchObject({
      termination: { reason: "max_handoffs" },
    });
  });

  it("under defaults lead from each agent to the others", async () => {
    const { config } = await project(
      "runner: { checkpoint: memory }\ndefaults: { model: scripted/any, handoffs: [a, b] }\nagents: { a: {}, b: {}, c: { handoffs: [] } }",
    );
    expect((await config.check()).agents.map(({ handoffs }) => handoffs)).toEqual([["b"], ["a"], []]);
  });

  it.each([
    ["[biling]", 'nonoka.yaml:6: agents.desk.handoffs[0]: There is no agent "biling". Did you mean "billing"?'],
    ["[billing, desk]", 'nonoka.yaml:6: agents.desk.handoffs[1]: Agent "desk" cannot hand off to itself.'],
    ["[mute]", 'Agent "mute" has no model'],
    ["[chase]", "Other agents: billing, mute, nested. A workflow cannot take a conversation over"],
    ["[workflow:chase]", "handoffs[0]: A workflow cannot take a conversation over"],
    ["[nested]", "cycle: nested → desk → nested (by handoff). Remove one link."],
  ])("are refused as %s", async (handoffs, message) => {
    const yaml = `${calling()}agents:
  desk:
    handoffs: ${handoffs}
  billing: {}
  mute: { model: [] }
  nested: { tools: [agent:desk] }
workflows: [./flows.ts]`;
    expect(await mistakeIn(yaml, { "flows.ts": FLOWS })).toContain(message);
  });

  it("let the first agent's approval rules name another's tool, and no tool that is missing", async () => {
    const yaml = (rule: string) => `${calling("transfer_to_billing", "refund")}agents:
  desk: { handoffs: [billing], approval: [${rule}] }
  billing: { tools: [./tools.ts] }`;

    expect((await (await project(yaml("refund"))).run("Go", "desk")).pending).toMatchObject([{ tool: "refund" }]);
    expect(await mistakeIn(yaml("transfer_to_biling"))).toContain('Did you mean "transfer_to_billing"?');
  });

  it.each(["billing", "v1.billing", "счета", "b".repeat(60)])(
    "to %s go by the name that a Runner gives",
    async (name) => {
      const yaml = (rule: string, call = "none") =>
        `${calling(call)}agents: { desk: { handoffs: [${name}], approval: [${rule}], tool_choice: required }, ${name}: {} }`;
      const tool = String(/Tools: ([\w-]+)/.exec(await mistakeIn(yaml("none")))?.[1]);

      expect((await (await project(yaml(tool, tool))).run("Go", "desk")).pending).toMatchObject([{ tool }]);
    },
  );

  it("are refused if a tool has the same name", async () => {
    const yaml = `${calling()}agents:
  desk: { handoffs: [bank], tools: [{ external: transfer_to_bank, description: Pay. }] }
  bank: {}`;
    expect(await mistakeIn(yaml)).toContain('handoffs: Agent "desk" has two tools named "transfer_to_bank"');
  });

  it("need the other agent's key when the first is built", async () => {
    const { agent } = await project(`${calling()}agents: { desk: { handoffs: [faq] }, faq: { model: openai/gpt-5 } }`);
    await expect(agent("desk")).rejects.toThrow("OPENAI_API_KEY");
  });

  it("lead to agents whose tools are reloaded, and whose background workflows are found", async () => {
    const { config, agent, write } = await project(
      `${calling()}workflows: [./flows.ts]
agents:
  desk: { handoffs: [billing] }
  billing: { handoffs: [desk], tools: [./tools.ts:refund, { workflow: chase, background: true }] }`,
      { "flows.ts": FLOWS },
    );
    const desk = await agent("desk");
    write("tools.ts", TOOLS.replace('name: "refund"', 'name: "pay_back"'));
    await config.reload();

    expect([...toolsOf(handoffsOf(desk)[0]).keys()]).toEqual(["pay_back", "chase"]);
    expect([...withBackgroundAgents([desk])].map(({ name }) => name)).toEqual(["desk", "chase"]);
  });

  it("work for an agent that a workflow uses, under the rules of the workflow's caller", async () => {
    const { config } = await project(
      `${calling("transfer_to_billing", "refund")}workflows: [{ import: ./flows.ts, tools: [agent:desk] }]
agents:
  lead: { tools: [workflow:chase], approval: [refund] }
  desk: { handoffs: [billing] }
  billing: { handoffs: [desk], tools: [./tools.ts:refund] }`,
      { "flows.ts": FLOWS.replace("run() {}", 'run: (w) => w.call("ask", "desk", { task: "Go" })') },
    );
    const chase = await (await config.workflows()).chase.build();

    expect(await (await config.runner.build()).runWorkflow(chase, undefined)).toMatchObject({ data: "Done." });
    expect((await config.check()).agents).toHaveLength(3);
  });
});

describe("ask_user in nonoka.yaml", () => {
  it("pauses on a question, with its options", async () => {
    const { run } = await project(
      `${calling("clarify, args: { question: Which? }")}agent: { ask_user: { name: clarify, expires_in: 1h } }`,
    );
    expect((await run()).pending).toMatchObject([{ tool: "clarify", isQuestion: true, expiresAt: expect.any(Number) }]);
  });

  it("can be switched off for one agent", async () => {
    const { config } = await project(
      "runner: { checkpoint: memory }\ndefaults: { ask_user: true }\nagents: { a: {}, b: { ask_user: false } }",
    );
    expect((await config.check()).agents.map(({ tools }) => tools)).toEqual([["ask_user"], []]);
  });
});
