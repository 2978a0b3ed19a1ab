import { testClock } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { mistakeIn, project } from "../../test/project.js";

const FLOWS = `
import { event, schedule, workflow } from "@nonoka/core";
import { z } from "zod";
import { refund } from "./tools.ts";
export const paid = event("paid", z.object({}));
export const chase = workflow({
  name: "chase", input: z.object({ id: z.string() }), tools: [refund],
  run: (w) => w.call("refund", refund, {}),
});
const draft = workflow({ name: "draft", run: (w) => w.call("letter", "writer", { task: "Write." }) });
export const nightly = schedule({ name: "nightly", cron: "0 0 * * *", workflow: draft });
export const twin = () => workflow({ name: "chase", run() {} });
`;
const files = { "flows.ts": FLOWS };
const MODEL = "runner: { checkpoint: memory }\ndefaults: { model: scripted/any }\n";
const calling = (call: string) => `providers: { scripted: { replies: [{ call: ${call} }, Done.] } }\n${MODEL}`;

describe("workflows in nonoka.yaml", () => {
  it("are bound by the default approval rules, even when they are started by themselves", async () => {
    const { config } = await project(
      "runner: { checkpoint: memory }\ndefaults: { approval: [{ tool: refund, by: manager }] }\nworkflows: [./flows.ts]",
      files,
    );
    const chase = await (await config.workflows()).chase.build();
    const { pending } = await (await config.runner.build()).runWorkflow(chase, { id: "7" });
    expect(pending).toMatchObject([{ tool: "refund", by: "manager" }]);
  });

  it("are refused with a default rule that fits no tool, in a file with no agent", async () => {
    const { config } = await project("defaults: { approval: [refnd] }\nworkflows: [./flows.ts]", files);
    await expect((await config.workflows()).chase.build()).rejects.toThrow('Did you mean "refund"?');
  });

  it("satisfy a default rule that fits no agent's tool", async () => {
    const yaml = "defaults: { model: scripted/any, approval: [refund] }\nworkflows: [./flows.ts]\nagents: { desk: {} }";
    const { config } = await project(yaml, files);
    expect(await config.agents.desk.build({ offline: true })).toMatchObject({ name: "desk" });
  });

  it("are collected with their events and schedules, and can use the file's agents", async () => {
    const { config } = await project(
      `${MODEL}providers: { scripted: { replies: [Dear Ada.] } }
agents: { writer: {} }
workflows: [{ import: ./flows.ts, tools: [agent:writer] }]
schedules:
  mornings: { cron: 0 8 * * 1-5, timezone: Europe/Oslo, workflow: chase, input: { id: "7" }, tenant: acme }`,
      files,
    );
    expect(Object.keys(await config.workflows())).toEqual(["chase", "draft"]);
    expect(await config.events()).toMatchObject([{ name: "paid" }]);
    const schedules = await config.schedules();
    expect(schedules[1].inputAt(new Date())).toEqual({ id: "7" });
    expect(schedules).toMatchObject([
      { name: "nightly" },
      { name: "mornings", timezone: "Europe/Oslo", tenant: "acme" },
    ]);

    const clock = testClock();
    const runner = await config.runner.build({ clock });
    const worker = runner.work({ schedules, workflows: [await (await config.workflows()).draft.build()] });
    await worker.idle();
    clock.advance("1d");
    await worker.idle();
    const [{ id }] = (await runner.listSessions({ agent: "draft" })).sessions;
    expect((await runner.getSession(id)).output).toBe("Dear Ada.");
  });

  it("are an agent's tools, bound by its approval rules", async () => {
    const { run } = await project(
      `${calling('chase, args: { id: "7" }')}workflows: ./flows.ts
agent: { tools: [workflow:chase], approval: [{ tool: refund, expires_in: 48h }] }`,
      files,
    );
    expect(await run()).toMatchObject({ pending: [{ tool: "refund", agent: "chase", expiresAt: expect.any(Number) }] });
  });

  it("can be started in the background", async () => {
    const { run, config } = await project(
      `${calling('chase, args: { id: "7" }').replace("memory", "sqlite")}workflows: ./flows.ts
agent: { tools: [{ workflow: chase, background: true }] }`,
      files,
    );
    expect(await run()).toMatchObject({ status: "completed" });
    const { sessions } = await (await config.runner.build()).listSessions({ agent: "chase" });
    expect(sessions).toMatchObject([{ status: "waiting" }]);
  });

  it.each(["expires_in: 1h", "needs_approval: { expires_in: 1h }"])("lets an external tool have %s", async (key) => {
    const { run } = await project(`${calling("ask")}agent: { tools: [{ external: ask, description: Ask., ${key} }] }`);
    expect(await run()).toMatchObject({ pending: [{ expiresAt: expect.any(Number) }] });
  });

  const scheduled = (lines: string) =>
    `workflows: ./flows.ts\nschedules:\n  daily:\n    ${lines.replaceAll("; ", "\n    ")}`;
  it.each([
    [scheduled("workflow: draft; cron: 0 25 * * *"), ':5: schedules.daily.cron: "0 25 * * *" is not a cron line'],
    [scheduled("workflow: draft; cron: 0 8 * * *; timezone: Oslo"), ':6: schedules.daily.timezone: "Oslo" is not a'],
    [scheduled("workflow: chase; cron: 0 8 * * *; input: { id: 7 }"), ":6: schedules.daily.input: It does not fit"],
    [
      scheduled("workflow: chse; cron: 0 8 * * *"),
      ':4: schedules.daily.workflow: There is no workflow "chse". Did you',
    ],
    [
      scheduled("workflow: chase; cron: 0 8 * * *; input: { id: a, dry: 1 }"),
      ':6: schedules.daily.input: It has "dry"',
    ],
    ["workflows: ./tools.ts", ":1: workflows[0]: ./tools.ts exports no workflows"],
    ["workflows:\n  - ./flows.ts\n  - ./flows.ts:twin", ':3: workflows[1]: Two workflows are named "chase"'],
    ["workflows: ./flows.ts\nagents: { chase: {} }", ":1: workflows[0]: An agent and a workflow are both named"],
    ["agent:\n  tools: [workflow:chase]", ':2: agent.tools[0]: There is no workflow "chase". List its module'],
    [
      "workflows: [{ import: ./flows.ts:chase, tools: [agent:desk] }]\nagents: { desk: { tools: [workflow:chase] } }",
      ":2: agents.desk.tools[0]: These use each other in a cycle: chase → desk → chase",
    ],
    ["workflows: ./flows.ts\nagent: { tools: [workflow:chase], approval: [refnd] }", 'Did you mean "refund"?'],
    ["agent:\n  approval: [{ tool: a, expires_in: 48 }]", ":2: agent.approval[0].expires_in: It must be a time with"],
    ["runner:\n  on_pending: ./flows.ts:paid", ":2: runner.on_pending: ./flows.ts:paid must be a function"],
  ])("points at the mistake in %j", async (yaml, message) => {
    expect(await mistakeIn(yaml, files)).toContain(message);
  });
});
