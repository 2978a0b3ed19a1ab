import { defineAgent, tool } from "@nonoka/core";
import { byTurn, calls, scriptedModel } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { hasChromium, textOf } from "../../test/browser.js";
import { fixtureProject, openStudio, script, storeOf } from "../../test/studio.js";

async function pauseTwenty(project) {
  const pay = tool({ name: "pay", description: "Pay.", needsApproval: true, run: () => "paid" });
  const agent = defineAgent({ name: "desk", model: "scripted/any", tools: [pay] });
  const { runner } = storeOf(project, { providers: [scriptedModel(byTurn([calls("pay")]))] });
  for (let count = 0; count < 20; count++) await runner.runReact(agent, "Pay.");
}

describe.skipIf(!hasChromium)("the inbox", () => {
  it("still takes an answer for a call that newer ones have pushed off its page", async () => {
    const project = fixtureProject();
    await project.run("run", "-s", "oldest", script([["refund", { cents: 1 }]], "Done."));
    const { page, region } = await openStudio(project);
    await page.getByRole("link", { name: "Inbox 1" }).click();
    const oldest = region("Needs approval: refund");
    await oldest.waitFor();

    await pauseTwenty(project);
    await region("Needs approval: pay").nth(19).waitFor();

    await oldest.getByRole("button", { name: "Approve" }).click();
    await textOf(page.locator(".entry .status").first()).toBe("completed");
    expect(project.effects()).toEqual(["refund 1"]);
  });

  it("stops growing while it is left open, and offers the newest sessions", async () => {
    const project = fixtureProject();
    const { page, button } = await openStudio(project);
    await page.getByRole("link", { name: "Inbox" }).click();
    const entries = page.locator(".entry");
    for (const shown of [20, 40, 60, 60]) {
      await pauseTwenty(project);
      await entries.nth(shown - 1).waitFor();
    }
    await button("Show the newest").waitFor();
    expect(await entries.count()).toBe(60);
    await button("Show the newest").click();
    await expect.poll(() => entries.count(), { timeout: 40_000 }).toBe(20);
  });

  it("stops asking about a session that has ended", async () => {
    const project = fixtureProject();
    await project.run("run", "-s", "s", script([["refund", { cents: 1 }]], "Done."));
    const { page, button, traffic } = await openStudio(project);
    await page.getByRole("link", { name: "Inbox 1" }).click();
    await button("Approve").click();
    await textOf(page.locator(".entry .status")).toBe("completed");
    await textOf(page.locator(".pending")).toContain("Approved by sam");

    const since = traffic.urls.length;
    const asked = (part: string) => traffic.urls.slice(since).filter((url) => url.includes(part));
    await expect.poll(() => asked("status=paused").length, { timeout: 40_000 }).toBeGreaterThan(4);
    expect(asked("/sessions/s/")).toEqual([]);
  });
});
