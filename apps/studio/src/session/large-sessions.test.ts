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

  it("turns through pages that their size cuts short, and skips no record either way", async () => {
    const read = tool({ name: "read", description: "Read.", run: () => "word ".repeat(500_000) });
    const turns = [0, 1, 2, 3].map((n) => calls("read", { n }));
    const { project, say } = recorder([...turns, "Read."], [read], { maxToolResultBytes: 100, loopDetection: false });
    await say("Go.");
    const { page, button, visit } = await openStudio(project);
    const label = page.getByText(/^Records \d+ to/);
    const range = async () => (await label.textContent()).match(/\d+/g).map(Number);
    async function turn(name: string) {
      const before = await label.textContent();
      await button(name).click();
      await textOf(label).not.toBe(before);
      return range();
    }
    await visit("s");

    let [from, to, length] = await range();
    expect(from).toBeGreaterThan(1);
    while (from > 1) {
      const last = from;
      [from, to] = await turn("Earlier");
      expect([from < last, to >= last - 1]).toEqual([true, true]);
    }
    while (to < length) {
      const last = to;
      [from, to] = await turn("Later");
      expect([to > last, from <= last + 1]).toEqual([true, true]);
    }
    expect((await turn("First"))[0]).toBe(1);
  });
});
