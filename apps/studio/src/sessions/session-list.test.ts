import { emptyUsage } from "@nonoka/core/internal";
import { describe, expect, it } from "vitest";
import { hasChromium, textOf } from "../../test/browser.js";
import { damageRow, fixtureProject, openStudio, storeOf } from "../../test/studio.js";

/** Listing reads only the index, so each journal is a placeholder. */
async function addSession(store, index: number) {
  const summary = {
    status: index === 7 ? "failed" : "completed",
    agent: index === 9 ? "rare" : "desk",
    createdAt: index,
    updatedAt: index,
    paradigm: "react",
    title: `Task ${index}`,
    usage: { ...emptyUsage(), modelCalls: 2, unpricedCalls: index % 2, costUsd: 1.5 },
    pending: 0,
  };
  const lease = { token: `token ${index}`, holder: "test", ttlMs: 600_000 };
  await store.acquire(`s${index}`, lease);
  await store.append(`s${index}`, { ...lease, seq: 0, records: ["{}"], sync: false, summary, release: true });
}

describe.skipIf(!hasChromium)("the list", () => {
  it("shows and filters by tenant, and marks a damaged row", async () => {
    const project = fixtureProject();
    for (const tenant of ["acme", "zenith"])
      await project.run("run", "-s", tenant, "--tenant", tenant, `For ${tenant}`);
    await damageRow(storeOf(project).store, "zenith");
    const { page, visit } = await openStudio(project);

    await textOf(page.locator("tbody .status")).toBe("damaged\ncompleted");
    await page.getByLabel("Tenant").fill("acme");
    await page.keyboard.press("Enter");
    await textOf(page.locator("tbody .tag")).toBe("tenant acme");
    await visit("zenith");
    await textOf(page.locator(".facts")).toContain("Tenantzenith");
    await textOf(page.locator(".notice")).toContain("damaged");
    await textOf(page.locator(".prompt")).toContain("For zenith");
  });

  it("pages and filters 100,000 sessions, reading a page at a time", { timeout: 300_000 }, async () => {
    const project = fixtureProject();
    const { store } = storeOf(project);
    for (let from = 0; from < 100_000; from += 1000)
      await Promise.all(Array.from({ length: 1000 }, (_, index) => addSession(store, from + index)));

    const { page, traffic, button } = await openStudio(project);
    const titles = page.locator("tbody a");
    await textOf(titles.first()).toBe("Task 99999");
    expect(await titles.count()).toBe(50);
    expect(traffic.urls.filter((url) => url.includes("cursor"))).toEqual([]);
    expect(traffic.bytes).toBeLessThan(250_000);
    expect((await page.locator("td.cost").allTextContents()).slice(0, 2)).toEqual(["≥ $1.50", "$1.50"]);
    await button("Older").click();
    await textOf(titles.first()).toBe("Task 99949");
    await button("Newer").click();
    await textOf(titles.first()).toBe("Task 99999");

    await page.getByRole("link", { name: "failed" }).click();
    await textOf(titles).toBe("Task 7");
    await page.getByLabel("Agent").fill(" rare ");
    await page.keyboard.press("Enter");
    await page.getByText("No sessions match").waitFor();
    await page.getByRole("link", { name: "all", exact: true }).click();
    await textOf(titles).toBe("Task 9");
  });
});
