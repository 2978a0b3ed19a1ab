import { defineAgent, tool } from "@nonoka/core";
import { byTurn, calls, scriptedModel } from "@nonoka/testing";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { hasChromium, textOf } from "../../test/browser.js";
import { fixtureProject, openStudio, script, storeOf } from "../../test/studio.js";

describe.skipIf(!hasChromium)("a session", () => {
  it("keeps markup from the user, the model and a tool as text, and hides credentials", async () => {
    const project = fixtureProject();
    const markup = "<img src=/planted><b id=planted>bold</b><script>document.title='ran'</script>";
    const order = `${markup} \u202e Bearer abcdef123456`;
    await project.run("run", "-s", "<b>/?#%", script([["lookup", { order }]], markup));
    const { page, traffic } = await openStudio(project);
    await textOf(page.locator("tbody a")).toContain("<img src=/planted>");
    await page.locator("tbody a").click();
    await page.locator(".call summary").click();
    await textOf(page.locator(".call .code").nth(1)).toBe(`order ${markup} \\u202e Bearer [redacted] is paid`);
    await textOf(page.locator(".reply .prose")).toBe(markup);
    expect(await page.locator("main :is(img, b, script)").count()).toBe(0);
    expect(await page.content()).not.toContain("abcdef123456");
    expect(traffic.urls.join()).not.toContain("planted");
  });

  it("follows a run in another process, and cancels it", async () => {
    const project = fixtureProject();
    const { page, button, status, region } = await openStudio(project);
    await page.getByText("No sessions yet").waitFor();
    const run = project.start("run", script([["deploy"]], "Done."));
    await page.locator("tbody a").click();
    await textOf(region("Conversation").locator(".status")).toBe("running");
    await button("Cancel").click();
    await button("Cancel the run").click();
    await textOf(status).toBe("cancelled");
    await textOf(region("Conversation")).toContain("Run cancelled");
    expect((await run.ended).code).toBe(130);
  });

  it("shows a reply as it is being written", async () => {
    const project = fixtureProject();
    const endless = `export const create = () => ({ name: "script", generate: ({ onDelta }) =>
      new Promise(() => setInterval(() => onDelta({ type: "text", text: "<b>la " }), 50)) });`;
    project.write("model.ts", endless);
    const { page, button } = await openStudio(project);
    await button("New run").click();
    await page.getByLabel("Task").fill("Sing.");
    await button("Start").click();
    await textOf(page.locator(".draft")).toContain("<b>la <b>la ");
  });

  it("offers no fork once it is deleted, and shows a shorter session that takes its id", async () => {
    const project = fixtureProject();
    const { runner } = storeOf(project, { providers: [scriptedModel(["One.", "Two.", "Three.", "Anew."])] });
    const agent = defineAgent({ name: "desk", model: "scripted/demo" });
    await runner.runReact(agent, "Go", { sessionId: "s" });
    const { page, visit, button } = await openStudio(project);
    await visit("s");
    for (const reply of ["Two.", "Three."]) {
      await runner.runReact(agent, "Go", { sessionId: "s" });
      await textOf(page.locator(".reply .prose").last()).toBe(reply);
    }
    await runner.deleteSession("s");
    await page.getByText("This session has been deleted.").waitFor();
    await textOf(button("Fork here")).toBe("");
    await textOf(page.locator(".facts .status")).toBe("deleted");
    await runner.runReact(agent, "Go", { sessionId: "s" });
    await textOf(page.locator(".reply .prose")).toBe("Anew.");
  });

  it("is started with all that was typed, even if it is sent before the next frame", async () => {
    const { page, button } = await openStudio(fixtureProject());
    await button("New run").click();
    await page.getByRole("option", { name: "desk" }).last().waitFor({ state: "attached" });
    await page.getByLabel("Task").fill("Refund 40");

    await page.getByLabel("Task").evaluate(async (task) => {
      task.value += "00";
      task.dispatchEvent(new Event("input", { bubbles: true }));
      await Promise.resolve();
      task.form.requestSubmit();
    });

    await textOf(page.locator(".reply .prose")).toBe("Refund 4000");
  });

  it("is started from the keyboard, followed up, and forked before a reply", async () => {
    const { page, button, status } = await openStudio(fixtureProject());
    await page.getByText("No sessions yet").waitFor();
    await page.keyboard.press("n");
    await page.getByRole("option", { name: "desk" }).last().waitFor({ state: "attached" });
    await page.keyboard.type("first things");
    for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
    await button("Follow up").click();
    await page.getByLabel("Task").fill("second");
    await button("Start").click();
    await textOf(page.locator(".reply .prose")).toBe("first things\nsecond");

    await button("Fork here").last().click();
    await button("Make the copy").click();
    await page.getByRole("link", { name: "see the original" }).waitFor();
    await textOf(status).toBe("paused");
    await textOf(page.locator(".reply .prose")).toBe("first things");
    await button("Resume").click();
    await textOf(page.locator(".reply .prose")).toBe("first things\nsecond");

    await page.keyboard.press("s");
    await page.locator("tbody a").nth(1).waitFor();
    for (const key of ["j", "j", "Enter"]) await page.keyboard.press(key);
    await textOf(status).toBe("completed");
    expect(await page.getByRole("link", { name: "see the original" }).count()).toBe(0);
  });

  it("is started as a reflective run, and shows what the judge said", async () => {
    const project = fixtureProject();
    project.write("nonoka.yaml", `${project.read("nonoka.yaml")}    reflection: { evaluate: ./tools.ts:judge }\n`);
    const { page, button, status } = await openStudio(project);
    await button("New run").click();
    await page.getByLabel("Kind").selectOption("reflective");
    await page.getByLabel("Task").fill(script("One.", "Two.", "Three."));
    await button("Start").click();
    await textOf(status).toBe("completed");
    await textOf(page.locator(".reply .prose")).toBe("One.\nTwo.\nThree.");
    await textOf(page.locator(".note")).toMatch(/Say more\..*Say more\./s);
  });

  it("folds a pause of days, and can be read though the config lacks its agent", async () => {
    const project = fixtureProject();
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() - 4 * 86_400_000 });
    onTestFinished(() => void vi.useRealTimers());
    const take = (ms, value) => () => {
      vi.setSystemTime(Date.now() + ms);
      return value;
    };
    const pay = tool({ name: "pay", description: "Pay.", needsApproval: true, run: take(2000, "paid") });
    const agent = defineAgent({ name: "retired", model: "scripted/any", tools: [pay] });
    const { runner } = storeOf(project, { providers: [scriptedModel(byTurn([calls("pay"), "Paid."]))] });
    const { pending } = await runner.runReact(agent, "Pay.", { sessionId: "old" });
    vi.setSystemTime(Date.now() + 3 * 86_400_000);
    await runner.resume(agent, "old", { decisions: { [pending[0].id]: { type: "approve" } } });
    await runner.runReact(agent, "Pay again.", { sessionId: "waiting" });
    vi.useRealTimers();

    const { page, visit, region, button } = await openStudio(project);
    await visit("old");
    await textOf(region("Timeline").locator(".axis")).toBe("2 s at work3 d idle, folded");
    const widthOf = async (kind) => (await page.locator(`.row .bar.${kind}`).boundingBox()).width;
    expect(await widthOf("tool")).toBeGreaterThan(5 * (await widthOf("wait")));
    await visit("waiting");
    await page.getByText("This studio has no agent “retired”").waitFor();
    expect(await button("Approve").isDisabled()).toBe(true);
  });
});
