import { describe, expect, it } from "vitest";
import { hasChromium, textOf } from "../../test/browser.js";
import { fixtureProject, openStudio } from "../../test/studio.js";

describe.skipIf(!hasChromium)("the page", () => {
  it("takes the token out of the address, and still works after a reload", async () => {
    const { page, studio, visit } = await openStudio(fixtureProject());
    await page.getByText("No sessions yet").waitFor();
    expect(page.url()).toBe(`${studio.origin}/#/`);
    await visit("nowhere");
    await page.reload();
    await page.getByText('There is no session "nowhere"').waitFor();
    await page.goBack();
    expect(page.url()).toBe(`${studio.origin}/#/`);
  });

  it("opens a session by id, and hides credentials in the server's errors too", async () => {
    const { page } = await openStudio(fixtureProject());
    await page.getByText("No sessions yet").waitFor();
    for (const key of ["/", "Enter"]) await page.keyboard.press(key);
    expect(page.url()).toMatch(/#\/$/);
    await page.keyboard.insertText(" token=planted ");
    await page.keyboard.press("Enter");
    await textOf(page.locator(".empty p")).toContain('no session "token=[redacted]"');
  });

  it("says when the server is gone, and when a new launch wants its own token", async () => {
    const project = fixtureProject();
    await project.run("run", "-s", "s", "hello");
    const { page, studio, visit, status } = await openStudio(project);
    await visit("s");
    await textOf(page.locator(".reply .prose")).toBe("hello");
    studio.child.kill("SIGKILL");
    await page.getByText("The studio's server is gone").waitFor();
    await textOf(status).toBe("completed");

    const next = project.start("studio", "--json", "--port", new URL(studio.origin).port);
    await page.getByText("This page needs the studio's token").waitFor();
    await next.until("stdout", "\n");
    await page.goto(JSON.parse(next.output.stdout).url);
    await textOf(page.locator("tbody a")).toBe("hello");
  });

  it("follows the system's theme until it is switched", async () => {
    const { page, button } = await openStudio(fixtureProject());
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await page.emulateMedia({ colorScheme: "dark" });
    expect(await background()).not.toBe(light);
    await button("Switch theme").click();
    await page.reload();
    expect(await background()).toBe(light);
  });
});
