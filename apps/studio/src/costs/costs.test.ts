import { defineAgent } from "@nonoka/core";
import { says, scriptedModel } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { hasChromium, textOf } from "../../test/browser.js";
import { fixtureProject, openStudio, storeOf } from "../../test/studio.js";

/** Each run is `[days ago, agent, model]`. A call costs $1 on the small model and $10 on the large. */
async function costsOf(runs) {
  const project = fixtureProject();
  let now = 0;
  const { runner } = storeOf(project, {
    providers: [scriptedModel(() => ({ ...says("Done."), usage: { inputTokens: 1_000_000, outputTokens: 0 } }))],
    prices: { "scripted/small": { input: 1, output: 1 }, "scripted/large": { input: 10, output: 10 } },
    clock: { now: () => now },
  });
  for (const [ago, name, model] of runs) {
    now = new Date().setDate(new Date().getDate() - ago);
    await runner.runReact(defineAgent({ name, model: `scripted/${model}` }), "Hello");
  }
  const studio = await openStudio(project);
  const table = (name) => studio.page.getByRole("table", { name });
  const open = () => studio.page.getByRole("link", { name: "Cost", exact: true }).click();
  return { ...studio, table, open };
}

describe.skipIf(!hasChromium)("the cost", () => {
  it("is drawn by day, and by agent or model, beside a table of the same figures", async () => {
    const { page, table, open } = await costsOf([
      [20, "desk", "large"],
      [2, "desk", "large"],
      [2, "triage", "small"],
      [1, "triage", "small"],
      [1, "triage", "unpriced"],
    ]);
    await open();
    await textOf(table("Totals by agent").locator("tbody th, td:last-child")).toBe("desk\n$20.00\ntriage\n≥ $2.00");
    await page.getByRole("link", { name: "7 days" }).click();
    await page.getByRole("link", { name: "By model" }).click();
    await textOf(table("Day by day").locator("thead")).toBe("DayTotalscripted/largescripted/smallscripted/unpriced");
    await textOf(table("Day by day").locator("td")).toBe("≥ $1.00\n–\n$1.00\nunknown\n$11.00\n$10.00\n$1.00\n–");

    const chart = page.getByRole("img", { name: "The highest is $11.00" });
    const heights = await chart.locator(".part").evaluateAll((parts) => parts.map((part) => part.offsetHeight));
    expect(heights.map((height) => Math.round((10 * height) / heights[0]))).toEqual([10, 1, 1, 0]);
    await page.setViewportSize({ width: 390, height: 800 });
    expect(await page.locator("html").evaluate((root) => root.scrollWidth)).toBe(390);
  });

  it("draws no empty chart when nothing has a price, and says where prices come from", async () => {
    const { page, open } = await costsOf([[1, "desk", "unpriced"]]);
    await open();
    await textOf(page.locator(".empty")).toContain("prices");
    expect(await page.locator(".chart").count()).toBe(0);
  });

  it("stops after twenty pages, says that its figures are incomplete, and goes on when asked", async () => {
    const { page, table, button, open } = await costsOf([[1, "desk", "small"]]);
    // The real page is given 25 times over, in place of a store of that size.
    let pages = 0;
    await page.route("**/api/costs?*", async (route) => {
      const response = await route.fetch({
        url: route
          .request()
          .url()
          .replace(/&cursor=.*/, ""),
      });
      await route.fulfill({ json: { ...(await response.json()), cursor: ++pages < 25 ? `${pages}` : undefined } });
    });
    await open();
    await textOf(page.locator(".notice")).toMatch(/incomplete.*newest 20 sessions/);
    expect(pages).toBe(20);
    await button("Read more").click();
    await textOf(table("Totals by agent").locator("td:last-child")).toBe("$25.00");
    await textOf(page.locator(".notice")).toBe("");
  });
});
