import { defineAgent, file, image, ModelError, tool } from "@nonoka/core";
import { calls, scriptedModel } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { RESEARCHED } from "../../../../packages/cli/test/researched-reply.js";
import { hasChromium, textOf } from "../../test/browser.js";
import { fixtureProject, openStudio, storeOf } from "../../test/studio.js";

const PIXEL = "R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==";
const pixel = (filename: string) => image({ mediaType: "image/gif", data: PIXEL, filename });
const shot = tool({ name: "shot", description: "Shoot.", run: () => ({ picture: pixel("screen.gif") }) });

/** Runs a scripted model in this process, and opens the session. */
async function openRun(replies, tools, prompt = "Go.") {
  const project = fixtureProject();
  const { runner } = storeOf(project, { providers: [scriptedModel(replies)] });
  await runner.runReact(defineAgent({ name: "desk", model: "scripted/any", tools }), prompt, { sessionId: "s" });
  const studio = await openStudio(project);
  await studio.visit("s");
  return studio;
}

describe.skipIf(!hasChromium)("the conversation", () => {
  it("draws the pictures that the journal holds, and only names other attachments", async () => {
    const { page, traffic } = await openRun(
      [calls("shot"), "Seen."],
      [shot],
      [
        pixel("given\u202e.gif"),
        image({ mediaType: "image/png", url: "http://127.0.0.1:1/far.png?token=planted" }),
        image({ mediaType: "image/svg+xml", data: btoa("<svg/>") }),
        file({ mediaType: "application/pdf", data: PIXEL, filename: "bill.pdf" }),
      ],
    );
    await textOf(page.locator(".prompt .tag")).toBe(
      "http://127.0.0.1:1/far.png?token=[redacted]\nimage/svg+xml\nbill.pdf",
    );
    await page.locator(".call summary").click();
    const drawn = () => page.locator(".attachment").evaluateAll((all) => all.map((img) => [img.alt, img.naturalWidth]));
    await expect.poll(drawn, { timeout: 40_000 }).toEqual([
      ["given\\u202e.gif", 1],
      ["screen.gif", 1],
    ]);
    expect(traffic.urls.join()).not.toContain("far.png");
  });

  it("says when an attachment was taken out because the provider refused it", async () => {
    const refuse = () => Promise.reject(new ModelError("invalid_request", "The image is not valid."));
    const { page } = await openRun([calls("shot"), refuse, refuse, "Unseen."], [shot]);
    await textOf(page.locator(".note")).toContain("The provider refused an image or a file");
  });

  it("keeps commentary apart from the answer, and links only to sources on the web", async () => {
    const { page } = await openRun([RESEARCHED], []);
    await textOf(page.locator(".reply > .prose")).toBe("High tide is at six.");
    await textOf(page.locator(".commentary .prose")).toBe("Let me search.");
    await textOf(page.locator(".vendor-tool")).toBe('web_search {"query":"tides"} run by the vendor');
    await textOf(page.locator(".sources li")).toBe("Tides (tides.example)\nOdd\\u202e · javascript:alert(1)");
    const links = await page.locator(".sources a").evaluateAll((all) => all.map(({ href }) => href));
    expect(links).toEqual(["https://tides.example/today"]);
  });

  it("says in plain words that a reply could not be used, and that a result's text was refused", async () => {
    const fail = (kind, status?) => () => Promise.reject(new ModelError(kind, "No.", { status }));
    const read = tool({ name: "read", description: "Read.", run: () => "odd text" });
    const refuse = fail("invalid_request", 400);
    const { page } = await openRun([fail("bad_reply"), calls("read"), refuse, refuse, "Unread."], [read]);
    await textOf(page.locator(".note")).toMatch(/its server could not use.*refused the text of a message or a result/s);
  });

  it("keeps an opened call in view, rather than going back to the end", async () => {
    const read = tool({ name: "read", description: "Read.", run: () => "line\n".repeat(100) });
    const { page, region } = await openRun([calls("read"), "Read."], [read]);
    await page.locator(".call summary").click();
    await textOf(page.locator(".call .value")).toContain("line");
    // The page is drawn again after each of its polls.
    for (let polls = 0; polls < 2; polls++) await page.waitForResponse(/before=0/);
    const body = region("Conversation").locator(".body");
    expect(await body.evaluate((box) => [box.scrollTop, box.scrollHeight > box.clientHeight])).toEqual([0, true]);
  });

  it("shows what a failed call had already done, as the model was told", async () => {
    const charge = tool({ name: "charge", description: "Charge.", run: () => "charged" });
    const checkout = tool({
      name: "checkout",
      description: "Check out.",
      async run(_, { callTool }) {
        await callTool("charge", { cents: 500 });
        throw new Error("The printer is off.");
      },
    });
    const { page } = await openRun([calls("checkout"), "Sorry."], [charge, checkout]);
    await page.locator(".call summary").first().click();
    await textOf(page.locator(".call .value")).toMatch(/Notes for the model.*side effects:\n- charge {"cents":500}/s);
  });
});
