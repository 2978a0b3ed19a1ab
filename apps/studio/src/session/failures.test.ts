import { defineAgent, Plan, tool } from "@nonoka/core";
import { agentTool } from "@nonoka/runtime";
import { calls, scriptedModel } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { hasChromium, textOf } from "../../test/browser.js";
import { fixtureProject, openStudio, storeOf } from "../../test/studio.js";

const readOnly = { description: "", parameters: { type: "object" }, execution: { readOnly: true } };
const find = tool({ name: "find", ...readOnly, run: () => ({ order: "A-17" }) });

async function openWith(replies) {
  const project = fixtureProject();
  const { runner } = storeOf(project, { providers: [scriptedModel(replies)] });
  const studio = await openStudio(project);
  return { ...studio, runner };
}

describe.skipIf(!hasChromium)("why a run failed", () => {
  it.each(["resume", "follow-up"])("is still there after a %s", async (how) => {
    const turns = Array.from({ length: 150 }, (_, n) => calls("find", { n }));
    const { runner, page, visit, status, button } = await openWith([calls("find"), ...turns, "Found."]);
    const agent = (maxTurns) =>
      defineAgent({
        name: "desk",
        model: "scripted/any",
        tools: [find],
        maxTurns,
        maxSteps: null,
        loopDetection: false,
      });
    const { termination } = await runner.runReact(agent(1), "Find.", { sessionId: "s" });
    await visit("s");
    await textOf(page.locator(".notice.bad")).toContain(termination.message);

    if (how === "resume") await runner.resume(agent(null), "s");
    else await runner.runReact(agent(null), "Again.", { sessionId: "s" });
    await textOf(status).toBe("completed");
    await textOf(page.locator(".notice")).toContain("It failed earlier: max turns");
    await button("Show where").click();
    await textOf(page.locator(".marked .note")).toBe(`Run failed: max turns${termination.message}`);
  });
});

describe.skipIf(!hasChromium)("an open step of a plan", () => {
  const steps = [
    { id: "find", tool: "find" },
    { id: "ship", tool: "ship", args: { order: { $step: "find", path: "order" } } },
  ];
  const plan = Plan.fromJSON({ objective: "Ship", steps });
  function shipper(...errors: string[]) {
    const run = () => (errors.length > 0 ? Promise.reject(new Error(errors.shift())) : "shipped");
    return defineAgent({
      name: "desk",
      model: "scripted/any",
      tools: [find, tool({ name: "ship", ...readOnly, run })],
    });
  }

  it("shows its latest error, and none once it has succeeded", async () => {
    const { runner, page, visit, region } = await openWith([]);
    const agent = shipper("no van", "no driver");
    await runner.runPlan(agent, plan, { sessionId: "s" });
    await visit("s");
    await page.locator(".step", { hasText: "ship" }).click();
    const step = textOf(region("Plan").locator(".disclosed"));
    await step.toContain("no van");

    await runner.resume(agent, "s");
    await step.toContain("no driver");
    await step.not.toContain("no van");
    await runner.resume(agent, "s");
    await step.toMatch(/ok.*shipped/s);
    await step.not.toMatch(/no van|no driver/);
  });

  it("drops the error of its sub-agent once that is resumed", async () => {
    const { runner, page, visit, region } = await openWith([() => Promise.reject(new Error("No key.")), calls("pay")]);
    const pay = tool({ name: "pay", description: "", needsApproval: true, run() {} });
    const clerk = defineAgent({ name: "clerk", model: "scripted/any", tools: [pay] });
    const agent = defineAgent({ name: "desk", tools: [agentTool(clerk)] });
    const ask = Plan.fromJSON({ objective: "Ask", steps: [{ id: "ask", tool: "clerk", args: { task: "Pay." } }] });
    await runner.runPlan(agent, ask, { sessionId: "s" });
    await runner.resume(agent, "s");
    await visit("s");
    await textOf(page.locator(".call summary").first()).toMatch(/^clerk.*Pay\."}waiting$/);
    await page.locator(".step").click();
    await textOf(region("Plan").locator(".disclosed")).toMatch(/waiting.*as sent.*Pay\.(?!.*No key)/s);
  });

  it("shows the arguments that were really sent, beside those that were planned", async () => {
    const { runner, page, visit, region } = await openWith([]);
    await runner.runPlan(shipper(), plan, { sessionId: "s" });
    await visit("s");
    await page.locator(".step", { hasText: "ship" }).click();
    await textOf(region("Plan").locator(".value")).toMatch(/as sent.*"order": "A-17".*as planned.*\$step/s);
  });

  it("keeps its graph after a follow-up, and after another plan", async () => {
    const { runner, page, visit, region } = await openWith(["It has not left."]);
    const agent = shipper("no van");
    await runner.runPlan(agent, plan, { sessionId: "s" });
    await visit("s");
    await page.locator(".step", { hasText: "ship" }).click();

    await runner.runReact(agent, "Where is it?", { sessionId: "s" });
    await textOf(page.locator(".reply .prose")).toBe("It has not left.");
    await textOf(page.locator(".facts")).toContain("completed");
    await textOf(page.locator(".step small")).toBe("ok · find\nfailed · ship");
    await textOf(region("Plan").locator(".disclosed")).toContain("no van");

    await runner.runPlan(agent, Plan.fromJSON({ objective: "Look", steps: [steps[0]] }), { sessionId: "s" });
    await textOf(page.locator(".step small")).toBe("ok · find");
    await page.getByLabel("Which plan").selectOption({ index: 0 });
    await textOf(page.locator(".step small")).toBe("ok · find\nfailed · ship");
    expect(await page.locator(".graph > div > svg path").count()).toBe(1);
  });
});
