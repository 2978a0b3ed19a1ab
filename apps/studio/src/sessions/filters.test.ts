import { defineAgent } from "@nonoka/core";
import { scriptedModel } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { hasChromium, textOf } from "../../test/browser.js";
import { fixtureProject, openStudio, storeOf } from "../../test/studio.js";

/** A session on each of three days. The oldest is the last to be updated. */
async function threeDays() {
  const project = fixtureProject();
  let now = 0;
  const { runner } = storeOf(project, { providers: [scriptedModel(() => "Done.")], clock: { now: () => now } });
  const agent = defineAgent({ name: "desk", model: "scripted/any" });
  for (const [index, owner] of ["ann", "bob", "cy", "ann"].entries()) {
    now = new Date(2024, 2, 4 + index, 23, 30).getTime();
    await runner.runReact(agent, `For ${owner}`, { owner, sessionId: owner });
  }
  const studio = await openStudio(project);
  return { ...studio, titles: studio.page.locator("tbody a") };
}

describe.skipIf(!hasChromium)("the list's filters", () => {
  it("keeps an owner that was typed when a status is tapped, and on the way back from a session", async () => {
    const { page, titles } = await threeDays();
    await page.getByLabel("Owner").pressSequentially("bob");
    await page.getByRole("link", { name: "completed" }).click();
    await textOf(page.locator(".filters [aria-current=true]")).toBe("completed");
    await textOf(titles).toBe("For bob");
    await titles.click();
    await page.locator(".facts").waitFor();
    await page.goBack();
    await textOf(titles).toBe("For bob");
    expect(await page.getByLabel("Owner").inputValue()).toBe("bob");
  });

  it("shows the owner and the date that it sorts by, and filters by whole days", async () => {
    const { page, titles } = await threeDays();
    await textOf(page.locator("td.owner")).toBe("cy\nbob\nann");
    await textOf(page.locator("tbody time")).toMatch(/^Mar 6, 2024.*\nMar 5, 2024.*\nMar 4, 2024/);
    await page.getByLabel("Started from").fill("2024-03-05");
    await textOf(titles).toBe("For cy\nFor bob");
    await page.getByLabel("Started up to").fill("2024-03-05");
    await textOf(titles).toBe("For bob");
  });
});
