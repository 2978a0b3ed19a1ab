import { defineAgent, Plan, tool } from "@nonoka/core";
import { describe, expect, it } from "vitest";
import { hasChromium, textOf } from "../../test/browser.js";
import { fixtureProject, openStudio, script, storeOf } from "../../test/studio.js";

describe.skipIf(!hasChromium)("a plan", () => {
  it("is drawn as its graph, with each step's status in words as it changes", async () => {
    const { page, button, region } = await openStudio(fixtureProject());
    const steps = [
      { id: "find", tool: "lookup", args: { order: "7" } },
      { id: "bad", tool: "lookup", args: { order: { $step: "find", path: "missing" } }, onError: "skip" },
      { id: "after", tool: "lookup", args: { order: { $step: "bad" } } },
      { id: "pay", tool: "refund", args: { cents: 5, note: { $step: "find" } } },
      { id: "last", tool: "lookup", args: { order: "7" }, dependsOn: ["pay", "find"] },
    ];
    await button("New run").click();
    await page.getByLabel("Kind").selectOption("plan");
    await page.getByLabel("The plan").fill(JSON.stringify({ objective: "Refund", steps }));
    await button("Start").click();
    const statuses = textOf(page.locator(".step small"));
    await statuses.toBe("ok · lookup\nfailed · lookup\nwaiting · refund\nskipped · lookup\nnot started · lookup");
    expect(await page.locator(".graph > div > svg path").count()).toBe(5);
    await page.locator(".step").first().click();
    await textOf(region("Plan").locator(".disclosed")).toContain("order 7 is paid");

    await button("Approve").click();
    await statuses.toBe("ok · lookup\nfailed · lookup\nok · refund\nskipped · lookup\nok · lookup");
  });

  it("marks a step whose sub-agent failed, though the step stays open for a resume", async () => {
    const project = fixtureProject();
    project.write("nonoka.yaml", `${project.read("nonoka.yaml")}  lead: { tools: ["agent:desk"] }\n`);
    const { page, button, region } = await openStudio(project);
    const steps = [{ id: "ask", tool: "desk", args: { task: script() } }];
    await button("New run").click();
    await page.getByRole("dialog").getByLabel("Agent").selectOption("lead");
    await page.getByLabel("Kind").selectOption("plan");
    await page.getByLabel("The plan").fill(JSON.stringify({ objective: "Ask", steps }));
    await button("Start").click();
    await textOf(page.locator(".step small")).toBe("failed · desk");
    await region("Plan").getByRole("button", { name: "1 failed" }).click();
    await textOf(region("Plan").locator(".disclosed")).toContain("The script has run out.");
  });

  it.each([
    ["wide", (index, ids) => (index === ids.length - 1 ? ids.slice(0, -1) : [])],
    ["deep", (index, ids) => ids.slice(Math.max(index - 1, 0), index)],
  ])(
    "of 10,000 steps draws only what is in view, and finds the one that failed: %s",
    { timeout: 180_000 },
    async (_, needs) => {
      const project = fixtureProject();
      const work = tool({
        name: "work",
        description: "Work.",
        execution: { readOnly: true },
        run: () => "x".repeat(500),
      });
      const fail = tool({
        ...{ name: "fail", description: "Fail." },
        run: () => Promise.reject(new Error("out of disk")),
      });
      const ids = Array.from({ length: 10_000 }, (_, index) => `s${index}`);
      const steps = ids.map((id, index) => ({
        id,
        tool: index < 9999 ? "work" : "fail",
        dependsOn: needs(index, ids),
      }));
      const plan = Plan.fromJSON({ objective: "Work", steps });
      await storeOf(project).runner.runPlan(defineAgent({ name: "desk", tools: [work, fail] }), plan, {
        sessionId: "s",
      });

      const { page, visit, region, traffic } = await openStudio(project);
      await visit("s");
      await textOf(region("Plan").locator(".legend")).toBe("9,999 ok1 failed");
      await region("Plan").getByRole("button", { name: "1 failed" }).click();
      await textOf(page.locator(".step[aria-pressed=true]")).toContain("s9999");
      await textOf(region("Plan").locator(".disclosed")).toContain("out of disk");
      expect(await page.locator(".graph *").count()).toBeLessThan(1000);
      // The results alone come to 5 MB.
      expect(traffic.bytes).toBeLessThan(2_000_000);
    },
  );
});
