import { describe, expect, it } from "vitest";
import { hasChromium, textOf } from "../../test/browser.js";
import { fixtureProject, openStudio, script, storeOf } from "../../test/studio.js";

const JARGON = /supersede|body|pending|-approval-|decisions\./i;

async function paused() {
  const project = fixtureProject();
  await project.run("run", "-s", "s", script([["refund", { cents: 900 }]], "Done."));
  const studio = await openStudio(project);
  await studio.visit("s");
  await studio.button("Approve").waitFor();
  return { ...studio, project };
}

describe.skipIf(!hasChromium)("acting on a session", () => {
  it.each(["session", "inbox"])("offers nothing in the %s once it is deleted", async (screen) => {
    const { project, page, button } = await paused();
    if (screen === "inbox") await page.getByRole("link", { name: "Inbox" }).click();
    await button("Reject").click();
    await page.getByLabel("Reason").fill("A duplicate.");
    await storeOf(project).runner.deleteSession("s");
    await textOf(page.locator(".pending")).toMatch(/session has been deleted.*A duplicate/s);
    await textOf(page.getByRole("button", { name: /^(Approve|Reject.*|Resume|Cancel|Fork|Follow up)$/ })).toBe("");
  });

  it("makes one fork when the answer is lost and it is tried again, and marks it as a fork", async () => {
    const { project, page, button } = await paused();
    await page.route("**/fork", (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await button("Fork").click();
    await button("Make the copy").click();
    await page.getByRole("dialog").getByRole("alert").waitFor();
    await button("Close").click();
    await button("Fork").click();
    await button("Make the copy").click();
    await page.waitForURL((url) => !url.hash.endsWith("id=s"));
    expect((await storeOf(project).runner.listSessions()).sessions).toHaveLength(2);

    await page.getByRole("link", { name: "Inbox" }).click();
    await textOf(page.locator(".entry").first()).toContain("A fork of s");
    await textOf(page.locator(".entry").last()).not.toContain("fork");
  });

  it("says that it is cancelling while another process ends the run", async () => {
    const project = fixtureProject();
    const { child } = project.start("run", "-s", "s", script([["deploy"]]));
    await expect.poll(project.effects, { timeout: 40_000 }).toHaveLength(1);
    const { page, visit, button, status } = await openStudio(project);
    await visit("s");
    await button("Cancel").click();
    child.kill("SIGSTOP");
    await button("Cancel the run").click();
    await textOf(page.locator(".cancellation")).toContain("Cancelling");
    child.kill("SIGCONT");
    await textOf(status).toBe("cancelled");
    await textOf(page.locator(".cancellation")).toBe("The run is cancelled.");
  });

  it("says when a cancel has come too late", async () => {
    const { project, page, button } = await paused();
    await button("Cancel").click();
    await project.run("resume", "s", "--approve", "all");
    await button("Cancel the run").click();
    await textOf(page.locator(".cancellation")).toBe("Too late to cancel: the run had already completed.");
  });

  it("keeps what is typed while a run is being started", async () => {
    const { page, button } = await openStudio(fixtureProject());
    const held = [];
    await page.route("**/runs", (route) => void held.push(route));
    await page.getByRole("button", { name: "New run" }).click();
    await page.getByLabel("Task").fill("Hello.");
    await page.getByRole("dialog").getByRole("option", { name: "desk" }).waitFor({ state: "attached" });
    await button("Start").click();
    await expect.poll(() => held).toHaveLength(1);
    await page.getByLabel("Task").fill("Hello. And one more thing.");
    await held[0].continue();
    await page.getByRole("dialog").waitFor({ state: "detached" });
    await page.getByRole("button", { name: "New run" }).click();
    expect(await page.getByLabel("Task").inputValue()).toBe("Hello. And one more thing.");
  });

  it("explains refusals in the page's own words, and keeps the task that was typed", async () => {
    const { project, page, button, status } = await paused();
    await button("Edit").click();
    await page.getByLabel("Arguments, as JSON").fill('{ "cents": "ten" }');
    await button("Approve as edited").click();
    await textOf(page.getByRole("alert")).toContain("refund does not accept");
    await textOf(page.getByRole("alert")).not.toMatch(JARGON);
    await button("Back").click();
    await button("Approve").click();
    await textOf(status).toBe("completed");

    await button("Follow up").click();
    const refusal = page.getByRole("dialog").getByRole("alert");
    await page.getByLabel("Task").fill("   ");
    await button("Start").click();
    await textOf(refusal).toContain("blank");
    await textOf(refusal).not.toMatch(JARGON);
    await page.getByLabel("Task").fill("And the postage?");
    await page.keyboard.press("Escape");
    await button("Follow up").click();
    expect(await page.getByLabel("Task").inputValue()).toBe("And the postage?");
    await project.run("run", "-s", "s", script([["refund", { cents: 1 }]]));
    await button("Start").click();
    await textOf(refusal).toContain("has not finished");
    await textOf(refusal).not.toMatch(JARGON);
  });
});
