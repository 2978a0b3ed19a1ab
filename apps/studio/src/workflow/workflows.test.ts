import { defineAgent, event, tool, workflow } from "@nonoka/core";
import { workflowTool } from "@nonoka/runtime";
import { calls, scriptedModel, testClock } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { hasChromium, textOf } from "../../test/browser.js";
import { fixtureProject, openStudio, storeOf } from "../../test/studio.js";

const paid = event("paid", z.object({ cents: z.number() }));
const escalate = tool({ name: "escalate", description: "", needsApproval: { expiresIn: "1d" }, run() {} });
const chase = workflow({
  name: "chase",
  input: z.object({ invoice: z.string() }),
  async run(w) {
    await w.map("parties", ["ann"], String, (w) => w.step("look up", () => "found"));
    await w.waitFor("first payment", paid, { timeout: "3d" });
    await w.call("tell a manager", escalate, {}).catch(() => {});
    return w.waitFor("second payment", paid);
  },
});

describe.skipIf(!hasChromium)("a workflow's session", () => {
  it("says what it waits for, what expired and what it gave, and offers a decision only on an approval", async () => {
    const project = fixtureProject();
    const clock = testClock();
    const { runner } = storeOf(project, { clock });
    await runner.runWorkflow(chase, { invoice: "INV-7" }, { sessionId: "s" });
    const { page, visit, status, button, region } = await openStudio(project);
    const conversation = region("Steps");

    await page.getByRole("link", { name: "waiting" }).click();
    await textOf(page.locator(".sessions tbody tr")).toMatch(/waiting.*chase.*due in 3 d/);
    await visit("s");
    await textOf(status).toBe("waiting");
    await textOf(page.locator(".notice").first()).toMatch(
      /due in 3 d.*first paymentWaits for the event paid\. Times out in 3 d/,
    );
    await textOf(conversation).toMatch(
      /Workflow chase.*INV-7.*parties\/ann\/look up.*first payment.*paid\. Times out in 3 d, at /s,
    );
    await textOf(conversation).not.toMatch(/w\.map|User/);
    expect([await page.locator(".pending").count(), await button("Cancel").count()]).toEqual([0, 1]);

    clock.advance("3d");
    await runner.resume(chase, "s");
    await textOf(region("Needs approval: escalate")).toMatch(/step tell a manager.*Expires in /);
    clock.advance("1d");
    await runner.signal("s", paid, { cents: 6400 });
    await runner.resume(chase, "s");
    await textOf(status).toBe("completed");
    await textOf(page.locator(".call .status")).toBe("ok\ntimed out\nexpired\nok");
    await textOf(conversation).toMatch(/Expired after 1 d.*Received the event paid.*Result.*"cents": 6400/s);
    expect(await button("Follow up").count()).toBe(0);
  });

  it("shows each keyed step with its own wait, and lists first those that wake first", async () => {
    const project = fixtureProject();
    const clock = testClock();
    const { runner } = storeOf(project, { clock });
    const naps = workflow({
      name: "naps",
      run: (w) =>
        Promise.all([
          w.waitFor("reply", paid.for(7)),
          w.map("nap", [9, 8, 7, 6, 5, 4], String, (w, days) => w.sleep("sleep", `${days}d`)),
        ]),
    });
    await runner.runWorkflow(naps, undefined, { sessionId: "s" });
    const { page, visit } = await openStudio(project);
    await visit("s");

    await textOf(page.locator(".waits li")).toMatch(/^nap\/4\/sleepWakes in 4 d, at .*nap\/8\/sleep.*\nand 2 more$/s);
    await textOf(page.locator(".workflow-step").first()).toMatch(
      /^reply.*Waits for the event paid:7, with no deadline/,
    );
    clock.advance("4d");
    await runner.resume(naps, "s");
    await textOf(page.locator(".workflow-step").last()).toMatch(/^nap\/4\/sleep.*okSlept 4 d$/);
    await runner.cancel("s");
    await textOf(page.locator(".workflow-step")).not.toMatch(/Wakes|Waits|Send/);
  });

  it("takes an event from the page, keeps data that does not fit, and goes on", async () => {
    const project = fixtureProject();
    project.write("nonoka.yaml", "workflows: ./flows.ts\n");
    await project.run("run", "--workflow", "chase", "--session", "s", "--input", '{"invoice":"7"}');
    const { page, visit, status, button, region } = await openStudio(project);
    await visit("s");
    await region("Steps").getByRole("button", { name: "Send paid:7" }).click();
    const data = page.getByLabel("Its data");

    await textOf(page.locator(".shape pre")).toBe('{\n  "by": string\n}');
    await data.fill('{"by": 5}');
    await button("Send the event").click();
    await textOf(page.getByRole("dialog").getByRole("alert")).toMatch(/does not fit event "paid:7".*by/);
    await page.reload();
    await button("Send paid:7").first().click();
    expect(await data.inputValue()).toBe('{"by": 5}');
    await data.fill('{"by": "Ada"}');
    await button("Send the event").click();
    await textOf(status).toBe("completed");
    await textOf(region("Steps")).toMatch(/for the event paid:7.*Workflow completedResult.*"by": "Ada"/s);
    expect(project.effects()).toEqual(["remind 7"]);
  });

  it.each([true, false])("takes an event that no step waits for yet, and says so (resuming: %s)", async (resumes) => {
    const project = fixtureProject();
    project.write("nonoka.yaml", "workflows: ./early.ts\n");
    project.write(
      "early.ts",
      `import { tool, workflow } from "@nonoka/core";
      import { paid } from "./flows.ts";
      export { paid };
      const ship = tool({ name: "ship", description: "", needsApproval: true, run() {} });
      export const order = workflow({
        name: "order",
        run: (w) => w.call("ship", ship, {}).then(() => w.waitFor("payment", paid.for(7))),
      });`,
    );
    await project.run("run", "--workflow", "order", "--session", "s");
    const { page, visit, status, button, region } = await openStudio(project);
    await visit("s");
    await button("Send an event").press("Enter");
    await page.getByLabel("Its subject").fill(" 7 ");
    await page.getByLabel("Its data").fill('{"by": "Ada"}');
    await page.getByLabel("Resume the run").setChecked(resumes);
    await button("Send the event").click();
    await page.getByRole("dialog").waitFor({ state: "detached" });
    await textOf(page.locator("output.notice")).toMatch(/^You sent paid:7 at /);

    await button("Approve").click();
    await textOf(status).toBe("completed");
    await textOf(region("Steps")).toMatch(/Workflow completedResult.*"by": "Ada"/s);
    expect(await button("Send an event").count()).toBe(0);
  });

  it("leads the keyboard to a waiting step and back to the end, and offers nothing once it is deleted", async () => {
    const project = fixtureProject();
    const { runner } = storeOf(project);
    const items = [...Array(300).keys()];
    const long = workflow({
      name: "long",
      run: (w) => Promise.all([w.waitFor("reply", paid), w.map("item", items, String, (w) => w.step("do", () => 1))]),
    });
    await runner.runWorkflow(long, undefined, { sessionId: "s" });
    const { page, visit, button, region } = await openStudio(project);
    await visit("s");
    const focused = region("Steps").locator(".body:focus");
    await textOf(region("Steps")).toContain("item/299/do");
    await button("reply").press("Enter");
    await textOf(focused).toContain("Waits for the event paid");
    await button("Latest").press("Enter");
    await textOf(focused).toContain("item/299/do");

    await button("Send paid").click();
    await textOf(page.getByRole("dialog")).toContain("config does not have this event");
    await page.keyboard.press("Escape");
    await runner.deleteSession("s");
    await textOf(page.locator(".send-event")).toBe("");
  });

  it("does not say that an approval is still awaited once the run has failed", async () => {
    const project = fixtureProject();
    const fail = () => Promise.reject(new Error("Down."));
    const both = workflow({
      name: "both",
      run: (w) => Promise.all([w.call("ask", escalate, {}), w.step("ship", fail)]),
    });
    await storeOf(project).runner.runWorkflow(both, undefined, { sessionId: "s" });
    const { page, visit } = await openStudio(project);
    await visit("s");
    await textOf(page.locator(".note").first()).toBe("Was waiting for approval when the run ended");
  });

  it("does not show a message from the background as the user's", async () => {
    const project = fixtureProject();
    const script = [calls(["job", {}], ["other", {}]), calls("finish"), "One.", "Two."];
    const { runner } = storeOf(project, { providers: [scriptedModel(script)] });
    const flows = ["job", "other"].map((name) => workflow({ name, run: () => `${name} is done` }));
    const finish = async (flow) =>
      void (await runner.resume(flow, (await runner.listSessions({ agent: flow.name })).sessions[0].id));
    const tools = flows.map((flow) => workflowTool(flow, { background: true }));
    tools.push(tool({ name: "finish", description: "", run: () => finish(flows[0]) }));
    const agent = defineAgent({ name: "desk", model: "scripted/demo", tools });
    await runner.runReact(agent, "Go", { sessionId: "s" });
    await finish(flows[1]);
    await runner.resume(agent, "s");

    const { page, visit } = await openStudio(project);
    await visit("s");
    await textOf(page.locator(".prompt .label")).toBe("User\nFrom the background\nFrom the background");
    await textOf(page.locator(".prompt .prose").nth(1)).toMatch(/job is done"$/);
  });
});
