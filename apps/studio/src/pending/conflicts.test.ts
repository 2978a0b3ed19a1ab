import { loadConfig } from "@nonoka/config";
import { serveStudio } from "@nonoka/server";
import { runQueue } from "@nonoka/worker-bullmq";
import { describe, expect, it, onTestFinished } from "vitest";
import { gate } from "../../../../packages/server/test/fixtures.js";
import { hasRedis, startRedis } from "../../../../packages/store-redis/test/redis-server.js";
import { hasChromium, openPage, textOf } from "../../test/browser.js";
import { fixtureProject, openStudio, script } from "../../test/studio.js";

const REFUND = script([["refund", { cents: 900 }]], "Done.");

/** Opens the call, and holds the page's reads so that it still offers the call once another has answered it. */
async function stale(tab) {
  await tab.visit("s");
  await tab.button("Approve").waitFor();
  const { open, opened } = gate();
  await tab.page.route("**/api/**", async (route) => {
    if (route.request().method() === "GET") await opened;
    await route.continue().catch(() => {});
  });
  return { ...tab, card: tab.page.locator(".pending"), catchUp: open };
}

describe.skipIf(!hasChromium)("two people who answer one call", () => {
  it("tells the later one what was decided and by whom, until they dismiss it", async () => {
    const project = fixtureProject();
    await project.run("run", "-s", "s", REFUND);
    const { page, card, button, status, catchUp } = await stale(await openStudio(project));
    await button("Reject").click();
    await card.getByRole("textbox").fill("It was refunded last week.");
    const [{ id }] = (await project.json("sessions", "show", "s")).pending;
    await project.run("resume", "s", "--by", "kim", "--approve", `${id}={"cents":500}`);
    await button("Reject the call").click();
    await card.getByRole("alert").waitFor();
    catchUp();
    await textOf(status).toBe("completed");

    for (const _ of ["at once", "after a reload"]) {
      await textOf(card).toMatch(/Approved with edits by kim.*Your answer did not count.*refunded last week/s);
      await textOf(card.locator(".exact")).toContain('"cents": 500');
      await page.reload();
    }
    await button("Dismiss").click();
    await textOf(card).toBe("");
    expect(project.effects()).toEqual(["refund 500"]);
  });

  it("tells a second tab of the same person that its click changed nothing", async () => {
    const project = fixtureProject();
    await project.run("run", "-s", "s", REFUND);
    const first = await openStudio(project);
    const tabs = [await stale(first), await stale(await openPage(first.studio.url))];
    await Promise.all(tabs.map(({ button }) => button("Approve").click()));
    for (const { catchUp } of tabs) catchUp();
    for (const { card } of tabs) await textOf(card).toContain("Approved by sam");
    const losses = () => Promise.all(tabs.map(({ page }) => page.getByText("Your answer did not count").count()));
    await expect.poll(async () => (await losses()).sort()).toEqual([0, 1]);
    expect(project.effects()).toEqual(["refund 900"]);
  });

  it("tells someone who only watches who decided", async () => {
    const project = fixtureProject();
    await project.run("run", "-s", "s", REFUND);
    const { page, button } = await openStudio(project);
    await page.getByRole("link", { name: "Inbox" }).click();
    await button("Approve").waitFor();
    await project.run("resume", "s", "--by", "kim", "--approve", "all");
    await textOf(page.locator(".pending")).toContain("Approved by kim");
  });

  it.skipIf(!hasRedis)("lets one count on Redis, while a worker holds the session", async () => {
    const redis = await startRedis();
    onTestFinished(redis.stop);
    const project = fixtureProject();
    const more = `    approval: [{ tool: deploy }]\nrunner: { checkpoint: "${redis.url}" }\n`;
    project.write("nonoka.yaml", project.read("nonoka.yaml") + more);
    const worker = project.start("worker");
    await project.run("run", "-s", "s", script([["deploy"], ["refund", { cents: 900 }]], "Done."));
    await worker.until("stdout", "Taking runs");
    const [sam, kim] = [await openQueuedStudio(project, "sam"), await openQueuedStudio(project, "kim")];
    for (const { visit } of [sam, kim]) await visit("s");
    await sam.region("deploy").getByRole("button", { name: "Approve" }).click();
    await expect.poll(project.effects, { timeout: 40_000 }).toHaveLength(1);
    await textOf(kim.region("deploy")).toContain("Approved by sam");

    await kim.button("Reject").click();
    const held = [];
    for (const { page } of [sam, kim]) await page.route("**/resume", (route) => void held.push(route));
    await Promise.all([sam.button("Approve").click(), kim.button("Reject the call").click()]);
    await expect.poll(() => held).toHaveLength(2);
    await Promise.all(held.map((route) => route.continue()));
    await textOf(sam.region("refund")).toMatch(/Approved by sam|Rejected by kim/);
    project.write("go", "");
    for (const { status } of [sam, kim]) await textOf(status).toBe("completed");

    const isPaid = project.effects().includes("refund 900");
    const [winner, loser] = isPaid ? [sam, kim] : [kim, sam];
    for (const { region } of [sam, kim])
      await textOf(region("refund")).toContain(isPaid ? "Approved by sam" : "Rejected by kim");
    await textOf(loser.region("refund")).toContain("Your answer did not count");
    await textOf(winner.region("refund")).not.toContain("did not count");
  });
});

/** A studio that runs nothing itself, and hands each run to the project's workers. */
async function openQueuedStudio(project, decidedBy: string) {
  const config = await loadConfig(project.folder);
  const queue = await runQueue(config.queue);
  const [runner, desk] = [await config.runner.build(), await config.agents.desk.build()];
  const studio = await serveStudio({ runner, agents: [desk], queue, port: 0, decidedBy });
  onTestFinished(async () => {
    await studio.close();
    await Promise.all([queue.close(), config.close()]);
  });
  return openPage(studio.url);
}
