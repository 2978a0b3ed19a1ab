import { describe, expect, it } from "vitest";
import { hasChromium, textOf } from "../../test/browser.js";
import { fixtureProject, openStudio, script } from "../../test/studio.js";

describe.skipIf(!hasChromium)("an approval", () => {
  it("names its role, counts down to its deadline, and then takes no answer", async () => {
    const project = fixtureProject();
    const rule = "    approval: [{ tool: refund, by: manager, expires_in: 3h }]\n";
    project.write("nonoka.yaml", project.read("nonoka.yaml") + rule);
    await project.run("run", "-s", "s", script([["refund", { cents: 900 }]]));
    const { page, visit, button } = await openStudio(project);
    await visit("s");
    const card = page.locator(".pending");
    await textOf(card).toMatch(/for the role manager.*Expires in 3 h/);
    const deadline = Date.parse(await card.locator("time").getAttribute("datetime"));
    await page.clock.setFixedTime(deadline - 40_000);
    await textOf(card).toContain("Expires in 40 s");
    await page.clock.setFixedTime(deadline);
    await textOf(card).toMatch(/Expired.*Nobody answered by/);
    expect(await button("Approve").count()).toBe(0);
  });

  it("that has expired lets the run be resumed, where no worker will", async () => {
    const project = fixtureProject();
    project.write("nonoka.yaml", `${project.read("nonoka.yaml")}    approval: [{ tool: refund, expires_in: 2s }]\n`);
    await project.run("run", "-s", "s", script([["refund", { cents: 900 }]], "Done."));
    const { page, button } = await openStudio(project);
    await page.getByRole("link", { name: "Inbox" }).click();
    await button("Resume").click();
    await textOf(page.locator(".entry .status")).toBe("completed");
    expect(project.effects()).toEqual([]);
  });

  it("ignores a click on a call that has only just come under the pointer", async () => {
    const project = fixtureProject();
    await project.run("run", "-s", "s", script([["refund", { cents: 900 }]], "Done."));
    const { page, visit, button, status } = await openStudio(project);
    await visit("s");
    await button("Approve").click({ trial: true });
    const isDisarmed = await button("Approve").evaluate(async (approve) => {
      approve.closest(".pending").style.marginTop = "120px";
      for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
      approve.click();
      return approve.ariaDisabled;
    });
    expect(isDisarmed).toBe("true");
    await button("Edit").click();
    await page.getByLabel("Arguments, as JSON").fill('{ "cents": 1 }');
    await button("Approve as edited").click();
    await textOf(status).toBe("completed");
    expect(project.effects()).toEqual(["refund 1"]);
  });
});
