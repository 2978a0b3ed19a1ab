import { defineAgent, file, image, tool } from "@nonoka/core";
import { calls, scriptedModel } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { hasChromium, textOf } from "../../test/browser.js";
import { fixtureProject, openStudio, storeOf } from "../../test/studio.js";

const PIXEL = Buffer.from("R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==", "base64");
/** What follows the end of a GIF is ignored. */
const picture = (filename: string) =>
  image({ mediaType: "image/gif", data: Buffer.concat([PIXEL, Buffer.alloc(300_000, filename)]), filename });

function recorder(replies, tools, settings = {}) {
  const project = fixtureProject();
  const { runner } = storeOf(project, { providers: [scriptedModel(replies)] });
  const agent = defineAgent({ name: "desk", model: "scripted/any", tools, ...settings });
  return { project, say: (prompt) => runner.runReact(agent, prompt, { sessionId: "s" }) };
}

describe.skipIf(!hasChromium)("a large session", () => {
  it("loads a stored picture only while it is in view", async () => {
    const shot = tool({ name: "shot", description: "Shoot.", run: () => picture("screen") });
    const { project, say } = recorder([...Array(10).fill("Seen."), calls("shot"), "Shot."], [shot], {
      runtimeLimits: { maxMediaBytes: 2_000_000 },
    });
    for (let n = 0; n < 10; n++) await say([picture(`given ${n}`)]);
    await say([file({ mediaType: "application/pdf", data: Buffer.alloc(20_000), filename: "bill.pdf" })]);
    const { page, traffic, visit } = await openStudio(project);
    const drawn = (alt: string) =>
      expect.poll(() => page.getByAltText(alt).evaluateAll((all) => all.map((img) => img.naturalWidth)), {
        timeout: 40_000,
      });
    await visit("s");

    await textOf(page.locator(".prompt .tag")).toBe("bill.pdf · 20,000 bytes");
    await textOf(page.locator(".note")).toContain("Older images and files were left out");
    await page.locator(".call summary").click();
    await page.locator(".call .stored-image").scrollIntoViewIfNeeded();
    await drawn("screen").toEqual([1]);
    expect(new Set(traffic.urls.filter((url) => url.includes("/media/"))).size).toBeLessThan(5);
    await page.locator(".stored-image").first().scrollIntoViewIfNeeded();
    await drawn("given 0").toEqual([1]);
    await drawn("screen").toEqual([]);
  });

  it("loads a large result only when its call is opened, and a long reply only when it is asked for", async () => {
    const read = tool({ name: "read", description: "Read.", run: () => `${"word ".repeat(500_000)}the end` });
    const turns = [0, 1, 2, 3].map((n) => calls("read", { n }));
    const { project, say } = recorder([...turns, `${"Long. ".repeat(5000)}That is all.`], [read], {
      maxToolResultBytes: 100,
      loopDetection: false,
    });
    await say("Go.");
    const { page, button, visit, traffic } = await openStudio(project);
    await visit("s");

    await textOf(page.locator(".call .status")).toBe("ok\nok\nok\nok");
    await button("Show all 30,012 characters").click();
    await textOf(page.locator(".reply .prose")).toMatch(/That is all\.$/);
    expect(traffic.bytes).toBeLessThan(1_000_000);
    await page.locator(".call summary").first().click();
    await button("Show all 2,500,007 characters").click();
    await textOf(page.locator(".call .code").nth(1)).toMatch(/the end$/);
  });
});
