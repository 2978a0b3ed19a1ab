import { describe, expect, it, onTestFinished } from "vitest";
import { hasRedis, startRedis } from "../../../../packages/store-redis/test/redis-server.js";
import { hasChromium, textOf } from "../../test/browser.js";
import { fixtureProject, openStudio, script, storeOf, twoApprovalsProject } from "../../test/studio.js";

/** A session whose process was killed inside a tool that has an effect. */
async function killedInDeploy() {
  const project = fixtureProject();
  const { child, ended } = project.start("run", "-s", "s", script([["deploy"]], "$results"));
  await expect.poll(project.effects, { timeout: 40_000 }).toHaveLength(1);
  child.kill("SIGKILL");
  await ended;
  project.write("go", "");
  return project;
}

describe.skipIf(!hasChromium)("deciding", () => {
  it("asks for each of a call's approvals in turn, and says whose it is", async () => {
    const project = twoApprovalsProject();
    await project.run("run", "-s", "s", script([["refund", { cents: 9000 }]], "Done."));
    const { region, visit, button, status } = await openStudio(project);
    await visit("s");
    for (const whose of ["for the owner", "for the role manager"]) {
      await textOf(region("Needs approval").locator(".tag")).toBe(whose);
      expect(project.effects()).toEqual([]);
      await button("Approve").click();
    }
    await textOf(status).toBe("completed");
    expect(project.effects()).toEqual(["refund 9000"]);
  });

  it("runs a call with edited arguments, once they are valid", async () => {
    const project = fixtureProject();
    await project.run("run", "-s", "s", script([["refund", { cents: 9000 }]], "Done."));
    const { page, visit, button, status, region } = await openStudio(project);
    await visit("s");
    await button("Edit").click();
    const field = page.getByLabel("Arguments, as JSON");
    for (const [text, fault] of [
      ["{ cents: 1 }", "cannot be read as JSON"],
      ["[1]", "must be an object"],
      ['{ "cents": 12345678901234567891 }', "too large to keep exactly"],
    ]) {
      await field.fill(text);
      await textOf(page.locator(".failure")).toContain(fault);
      expect(await button("Approve as edited").isDisabled()).toBe(true);
    }
    await field.fill('{ "cents": "ten" }');
    await button("Approve as edited").click();
    await textOf(page.getByRole("alert")).toContain("refund does not accept");
    expect(project.effects()).toEqual([]);

    await field.fill('{ "cents": 4000 }');
    await button("Approve as edited").click();
    await textOf(status).toBe("completed");
    await textOf(region("Conversation")).toContain("Approved by sam");
    expect(project.effects()).toEqual(["refund 4000"]);
  });

  it("warns of a key that is left out of a list's item, and then shows the default that ran", async () => {
    const project = fixtureProject();
    const lines = "lines: z.array(z.object({ sku: z.string(), count: z.number().default(100) }))";
    project.write("tools.ts", project.read("tools.ts").replace("note: z.string().optional()", lines));
    await project.run("run", "-s", "s", script([["refund", { cents: 1, lines: [{ sku: "a", count: 2 }] }]], "Done."));
    const { page, visit, button, region } = await openStudio(project);
    await visit("s");
    await button("Edit").click();
    await page.getByLabel("Arguments, as JSON").fill('{ "cents": 1, "lines": [{ "sku": "b" }] }');
    await textOf(page.locator(".pending .warning")).toContain("leaves out lines.0.count");
    await button("Approve as edited").click();
    await textOf(region("Approved with edits").locator(".exact")).toMatch(/"sku": "b",\s*"count": 100/);
  });

  it("shows the calls of a new session that has the id of a deleted one", async () => {
    const project = fixtureProject();
    await project.run("run", "-s", "s", script([["refund", { cents: 900 }]]));
    const { visit, region } = await openStudio(project);
    await visit("s");
    await region("Needs approval").waitFor();
    await storeOf(project).runner.deleteSession("s");
    await project.run("run", "-s", "s", script([["refund", { cents: 5 }]]));
    await textOf(region("Needs approval").locator(".exact")).toMatch(/^{\s*"cents": 5\s*}$/);
  });

  it("shows all that will run, with what is invisible spelt out", async () => {
    const project = fixtureProject();
    const note = `pay \u202egnp.exe\u200b\u00a0\u{e0041} password=hunter2\n${" ".repeat(3000)}${"x".repeat(9000)} the end`;
    await project.run("run", "-s", "s", script([["refund", { cents: 1, note }]]));
    const { page, visit } = await openStudio(project);
    await page.setViewportSize({ width: 380, height: 700 });
    await visit("s");
    const exact = page.locator(".exact");
    const shown = await exact.textContent();
    expect(JSON.parse(shown)).toEqual({ cents: 1, note });
    expect(shown).toMatch(/^[ -~]+$/);
    expect(await exact.locator("mark").allTextContents()).toEqual(["\\u202e", "\\u200b\\u00a0\\udb40\\udc41"]);
    const overflow = (box) => [box.scrollWidth - box.clientWidth, box.scrollHeight - box.clientHeight];
    expect(await exact.evaluate(overflow)).toEqual([0, 0]);
    expect((await page.locator("html").evaluate(overflow))[0]).toBe(0);
  });

  it("answers a batch's calls one by one in the inbox, where nothing moves", async () => {
    const project = fixtureProject();
    const batch = [1, 2].map((cents) => ["refund", { cents }]);
    await project.run("run", "-s", "s", script(batch, "$results"));
    const { page, button, region } = await openStudio(project);
    await page.getByRole("link", { name: "Inbox 1" }).click();
    const [first, second] = [0, 1].map((index) => page.locator(".pending").nth(index));
    const place = await second.boundingBox();
    await project.run("run", "-s", "newer", script([["refund", { cents: 3 }]]));
    await textOf(region("Needs approval").nth(2)).toContain('"cents": 3');
    await first.getByRole("button", { name: "Approve" }).dblclick();
    await expect.poll(project.effects, { timeout: 40_000 }).toEqual(["refund 1"]);
    await textOf(first).toContain("Approved by sam");
    expect(await second.boundingBox()).toEqual(place);

    await second.getByRole("button", { name: "Reject" }).click();
    await page.getByLabel("Reason").fill("One is enough.");
    await button("Reject the call").click();
    await textOf(page.locator(".entry .status").first()).toBe("completed");
    await page.locator(".entry a").first().click();
    await textOf(page.locator(".reply").last()).toContain("Reason: One is enough.");
    expect(project.effects()).toEqual(["refund 1"]);
  });

  it("does not offer an answered call again while the next one loads", async () => {
    const project = fixtureProject();
    await project.run("run", "-s", "s", script([["refund", { cents: 1 }]], [["deploy"]], [["refund", { cents: 2 }]]));
    const { page, visit, button, status, region } = await openStudio(project);
    await visit("s");
    await button("Approve").click();
    await textOf(status).toBe("running");
    const held = [];
    await page.route("**/calls?*", (route) => void held.push(route));
    project.write("go", "");
    await textOf(status).toBe("paused");
    await expect.poll(() => held, { timeout: 40_000 }).toHaveLength(1);
    expect(await region("Needs approval").count()).toBe(0);
    await held[0].continue();
    await textOf(region("Needs approval")).toContain('"cents": 2');
  });

  it.each([
    ["It happened", '"deployed by hand"', "Record the result", "deployed by hand", 1, "Result recorded"],
    ["Try it again", undefined, "Run it again", "deployed", 2, "Retried"],
    ["Leave it unknown", "No way to tell.", "Go on without knowing", "outcome is unknown", 1, "Left unknown"],
  ])(
    "resumes nothing by itself, and settles a call in doubt: %s",
    async (choice, text, verb, told, effects, outcome) => {
      const project = await killedInDeploy();
      const { page, button, status, region } = await openStudio(project);
      await page.getByRole("link", { name: "Inbox 1" }).click();
      await textOf(page.locator(".entry")).toContain("No process holds this run");
      await page.locator(".entry a").click();
      await textOf(status).toBe("interrupted");
      await button("Resume").click();
      await textOf(region("In doubt: deploy")).toContain("idempotency key");
      await textOf(region("In doubt: deploy")).not.toContain("RefusedError");
      await textOf(region("Conversation")).toContain("The process died or froze");

      await button(choice).click();
      if (text) await region("In doubt").getByRole("textbox").fill(text);
      await button(verb).click();
      await textOf(status).toBe("completed");
      await textOf(page.locator(".reply").last()).toContain(told);
      for (const place of [page.locator(".pending"), region("Conversation")])
        await textOf(place).toContain(`${outcome} by sam`);
      expect(project.effects()).toHaveLength(effects);
    },
  );

  it.skipIf(!hasRedis)("works over Redis", async () => {
    const redis = await startRedis();
    const project = fixtureProject();
    onTestFinished(redis.stop);
    project.write("nonoka.yaml", `${project.read("nonoka.yaml")}runner: { checkpoint: "${redis.url}" }\n`);
    await project.run("run", script([["refund", { cents: 7 }]], "Done."));
    const { page, button, status } = await openStudio(project);
    await page.locator("tbody a").click();
    await button("Approve").click();
    await textOf(status).toBe("completed");
    expect(project.effects()).toEqual(["refund 7"]);
    expect(await redis.command("DBSIZE")).toBeGreaterThan(0);
  });
});
