import { describe, expect, it } from "vitest";
import { hasChromium, textOf } from "../../test/browser.js";
import { fixtureProject, openStudio, script } from "../../test/studio.js";

const EDIT = '{ "cents": 4000 }';

/** One reply with two calls that wait. The deploy, once approved, runs until there is a file named `go`. */
async function twoCalls(screen: string, plan?: object) {
  const project = fixtureProject();
  const more = "      - { external: build, description: Build. }\n    approval: [{ tool: deploy }]\n";
  project.write("nonoka.yaml", project.read("nonoka.yaml") + more);
  const studio = await openStudio(project);
  const task = plan ? { plan } : { prompt: script([["deploy"], ["refund", { cents: 12900 }]], "Done.") };
  const { origin, token } = studio.studio;
  await fetch(`${origin}/api/agents/desk/runs`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}` },
    body: JSON.stringify({ ...task, sessionId: "s", wait: true }),
  });
  const open = () =>
    screen === "inbox" ? studio.page.getByRole("link", { name: "Inbox" }).click() : studio.visit("s");
  await open();
  const [a, b] = [0, 1].map((index) => studio.page.locator(".pending").nth(index));
  const status = studio.page.locator(".facts .status, .entry .status").first();
  return { ...studio, project, open, a, b, status };
}

describe.skipIf(!hasChromium).each(["session", "inbox"])("two calls of one reply, in the %s", (screen) => {
  it("keeps the edit of one while the other runs, and pays what was typed", async () => {
    const { project, a, b, status, button } = await twoCalls(screen);
    await b.getByRole("button", { name: "Edit" }).click();
    await b.getByRole("textbox").fill(EDIT);
    await a.getByRole("button", { name: "Approve" }).click();
    await textOf(status).toBe("running");
    await textOf(b.getByRole("heading")).toContain("Needs approval");
    expect(await b.getByRole("textbox").inputValue()).toBe(EDIT);
    project.write("go", "");
    await textOf(status).toBe("paused");
    await button("Approve as edited").click();
    await textOf(status).toBe("completed");
    expect(project.effects().slice(1)).toEqual(["refund 4000"]);
    await textOf(b.locator(".exact")).toBe('{  "cents": 4000}');
  });

  it("takes the answer to one while the other runs", async () => {
    const { project, page, a, b, status } = await twoCalls(screen);
    await a.getByRole("button", { name: "Approve" }).click();
    await textOf(status).toBe("running");
    if (screen === "session") await page.reload();
    await page.getByRole("region", { name: "refund" }).getByRole("button", { name: "Approve" }).click();
    await textOf(screen === "session" ? a : b).toContain("Approved by sam");
    project.write("go", "");
    await textOf(status).toBe("completed");
    expect(project.effects().slice(1)).toEqual(["refund 12900"]);
  });

  it("keeps a host's half-written result while the other runs", async () => {
    const steps = ["deploy", "build"].map((tool) => ({ id: tool, tool, args: {} }));
    const { project, region, status, button } = await twoCalls(screen, { objective: "Ship", steps });
    const [a, b] = [region("deploy"), region("build")];
    await button("Give the result").click();
    await b.getByRole("textbox").fill('"built"');
    await a.getByRole("button", { name: "Approve" }).click();
    await textOf(status).toBe("running");
    await button("Record the result").click();
    await textOf(b).toContain("Result recorded by sam");
    project.write("go", "");
    await textOf(status).toBe("completed");
  });

  it("does not move the next call when a tall form closes", async () => {
    const { a, b, status, button } = await twoCalls(screen);
    await a.getByRole("button", { name: "Reject" }).click();
    await a.getByRole("textbox").fill("Not\non\na\nFriday.");
    const top = () => b.evaluate((card) => card.getBoundingClientRect().top + scrollY);
    const place = await top();
    await button("Reject the call").click();
    await textOf(a).toContain("Rejected");
    await textOf(status).toBe("paused");
    expect(await top()).toBe(place);
  });

  it("keeps what was typed through Escape, another form, another screen and a reload", async () => {
    const { page, b, open } = await twoCalls(screen);
    await b.getByRole("button", { name: "Edit" }).click();
    await b.getByRole("textbox").fill(EDIT);
    await page.keyboard.press("Escape");
    await b.getByRole("button", { name: "Reject" }).click();
    await b.getByRole("textbox").fill("Too much.");
    await page.getByRole("link", { name: "Sessions" }).click();
    await page.reload();
    await open();
    expect(await b.getByRole("textbox").inputValue()).toBe("Too much.");
    await b.getByRole("button", { name: "Back" }).click();
    await textOf(b).toContain("Approve runs the arguments above, without your edit");
    await b.getByRole("button", { name: "Edit" }).click();
    expect(await b.getByRole("textbox").inputValue()).toBe(EDIT);
  });
});
