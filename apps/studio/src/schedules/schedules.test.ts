import { schedule, workflow } from "@nonoka/core";
import { describe, expect, it } from "vitest";
import { hasChromium, textOf } from "../../test/browser.js";
import { fixtureProject, openStudio, storeOf } from "../../test/studio.js";

const YAML = `workflows: [./flows.ts]
schedules:
  mornings: { cron: "0 8 * * *", timezone: Asia/Tokyo, workflow: tick }
  often: { cron: "* * * * * *", workflow: tick }
`;

describe.skipIf(!hasChromium)("the schedules", () => {
  it("shows next, past, skipped and missed times in the schedule's zone, and starts nothing", async () => {
    const project = fixtureProject();
    project.write("nonoka.yaml", project.read("nonoka.yaml") + YAML);
    const tick = workflow({ name: "tick", run: (w) => w.sleep("work", "30h") });
    const schedules = [schedule({ name: "mornings", cron: "0 8 * * *", timezone: "Asia/Tokyo", workflow: tick })];
    let now = 0;
    const { runner } = storeOf(project, { clock: { now: () => now } });
    for (const at of ["01T08", "02T08", "03T08", "03T20", "06T08"]) {
      now = Date.parse(`2024-03-${at}:00+09:00`);
      const worker = runner.work({ schedules, everyMs: false });
      await worker.idle();
      await worker.close();
    }

    const { page, region, status } = await openStudio(project);
    await page.getByRole("link", { name: "Schedules" }).click();
    await textOf(region("Past times").locator(".status")).toBe("waiting\nmissed\nskipped\ncompleted");
    await textOf(region("Past times")).toMatch(/Mar 6, 2024, 8:00.*Mar 4.*Mar 3.*run before had not finished.*Mar 2/);
    await textOf(region("Next times").locator("time")).toMatch(/^(.*8:00\sAM\n?){3}$/);
    await textOf(page.locator(".notice")).toContain("Overdue since Thu, Mar 7, 2024");
    await page.getByRole("link", { name: "often" }).click();
    await textOf(page.locator(".notice")).toContain("No worker has had this schedule");
    await page.goBack();
    await page.getByRole("link", { name: "Mar 2" }).click();
    await textOf(status).toBe("completed");
    expect(project.effects()).toEqual([]);
  });
});
