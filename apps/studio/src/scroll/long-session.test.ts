import { defineAgent, tool } from "@nonoka/core";
import { agentTool } from "@nonoka/runtime";
import { calls, scriptedModel } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { hasChromium, textOf } from "../../test/browser.js";
import { fixtureProject, openStudio, storeOf } from "../../test/studio.js";

const UNLIMITED = { model: "scripted/any", maxTurns: null, maxSteps: null };
const count = tool({
  name: "count",
  description: "Count.",
  parameters: { type: "object" },
  execution: { readOnly: true },
  run: ({ turn }) => `counted ${turn}.${turn === 4321 ? `${" hay".repeat(5000)} Needle` : ""}`,
});
const counter = defineAgent({ name: "desk", tools: [count], ...UNLIMITED });

/** A scripted model counts, one call a turn. `onTurn` can hold it up. */
function countTo(project, last: number, onTurn = (_turn: number): unknown => undefined) {
  let turn = 0;
  const model = scriptedModel(async () => {
    await onTurn(++turn);
    return turn < last ? calls("count", { turn }) : `That was turn ${last}.`;
  });
  return storeOf(project, { providers: [model] }).runner.runReact(counter, "Count.", { sessionId: "long" });
}

/** The calls that the reader can see, each with its turn and its distance from the top of the box. */
function inView(box) {
  return box.evaluate((body) => {
    const { top, bottom } = body.getBoundingClientRect();
    return [...body.querySelectorAll(".call")].flatMap((call) => {
      const place = call.getBoundingClientRect();
      const turn = Number(/"turn":(\d+)/.exec(call.textContent)?.[1]);
      return place.bottom > top && place.top < bottom ? { turn, top: Math.round(place.top - top) } : [];
    });
  });
}

/** Waits until the calls in view are those that were, to within the browser's rounding. */
function expectStill(box, before) {
  const near = before.slice(1, -1).map(({ turn, top }) => ({ turn, top: expect.closeTo(top, -0.5) }));
  expect(near).not.toEqual([]);
  return expect.poll(() => inView(box), { timeout: 40_000 }).toEqual(expect.arrayContaining(near));
}

async function scrollBy(box, pixels: number) {
  // What is in view must have been loaded, and so must what the scroll is about to show.
  await expect
    .poll(
      () =>
        box.evaluate((body, pixels) => {
          const view = body.getBoundingClientRect();
          return [...body.querySelectorAll(".spacer")].some((spacer) => {
            const { top, bottom, height } = spacer.getBoundingClientRect();
            return height > 0 && bottom > view.top + pixels && top < view.bottom + pixels;
          });
        }, pixels),
      { timeout: 40_000, interval: 10 },
    )
    .toBe(false);
  await box.evaluate((body, pixels) => {
    body.scrollBy(0, pixels);
    return new Promise(requestAnimationFrame);
  }, pixels);
}

describe.skipIf(!hasChromium)("a long session", { timeout: 300_000 }, () => {
  it("is one scroll with no turn skipped, in either direction", async () => {
    const project = fixtureProject();
    await countTo(project, 340);
    const { visit, region } = await openStudio(project);
    await visit("long");
    const box = region("Conversation").locator(".body");
    await textOf(box).toContain("That was turn 340.");

    for (const [pixels, last] of [
      [-450, 1],
      [450, 339],
    ]) {
      const seen = new Set();
      for (let moves = 0; moves < 100 && !seen.has(last); moves++) {
        for (const { turn } of await inView(box)) seen.add(turn);
        await scrollBy(box, pixels);
      }
      expect(seen.size).toBe(339);
    }
  });

  it("has each call's true status and each reply's true speaker, wherever the reader is", async () => {
    const project = fixtureProject();
    const turns = Array.from({ length: 300 }, (_, turn) => calls("count", { turn }));
    const batch = calls(...Array.from({ length: 200 }, (_, turn) => ["count", { turn: 1000 + turn }]));
    const model = scriptedModel([calls("digger", { task: "Dig." }), ...turns, batch, "Dug.", "Done."]);
    const digger = defineAgent({ name: "digger", tools: [count], ...UNLIMITED });
    const lead = defineAgent({ name: "lead", tools: [agentTool(digger)], ...UNLIMITED });
    await storeOf(project, { providers: [model] }).runner.runReact(lead, "Go.", { sessionId: "long" });
    const { page, visit, region, button } = await openStudio(project);
    await visit("long");
    const box = region("Conversation").locator(".body");
    const reply = (text: string) => page.locator(".reply", { hasText: text });
    const statuses = async () => [...new Set(await page.locator(".call .status").allTextContents())];

    await reply("Done.").waitFor();
    expect((await reply("Dug.").boundingBox()).x).toBeGreaterThan((await reply("Done.").boundingBox()).x);
    await textOf(page.locator(".speaker")).toBe("digger\nlead");
    expect(await statuses()).toEqual(["ok"]);
    await box.evaluate((body) => body.scrollTo(0, body.scrollHeight / 3));
    await textOf(page.locator(".speaker")).toMatch(/^(digger\n){50,}digger$/);
    expect([await statuses(), await button("Fork here").count()]).toEqual([["ok"], 0]);
    await button("First").click();
    await textOf(page.locator(".call").first()).toMatch(/^digger.*Dig\..*ok.*Dug\.$/);
  });

  it("stays still under a reader while it grows, and follows again from its end", async () => {
    const project = fixtureProject();
    const { visit, region, button } = await openStudio(project);
    const box = region("Conversation").locator(".body");
    await visit("long");
    let before: unknown;
    await countTo(project, 1500, async (turn) => {
      if (turn === 100) {
        await textOf(box).toContain("counted 99.");
        await scrollBy(box, -1500);
        before = await inView(box);
      }
      if (turn > 100 && turn % 100 === 0 && turn <= 1200) await expectStill(box, before);
      if (turn === 1200) {
        await textOf(region("Timeline").locator(".axis")).toContain("of 2,399");
        await expectStill(box, before);
        await button("Latest").click();
      }
    }).then(({ status, termination }) => expect([status, termination]).toEqual(["completed", undefined]));
    await expect.poll(async () => (await inView(box)).at(-1)?.turn, { timeout: 40_000 }).toBe(1499);
  });

  it("keeps the reader's place, and what they opened, through Back and a reload", async () => {
    const project = fixtureProject();
    await countTo(project, 400);
    const { page, visit, region } = await openStudio(project);
    await visit("long");
    const box = region("Conversation").locator(".body");
    await textOf(box).toContain("That was turn 400.");
    for (let moves = 0; moves < 10; moves++) await scrollBy(box, -900);
    const [, { turn }] = await inView(box);
    await page.locator(".call summary", { hasText: `counted ${turn}.` }).click();
    await page.locator(".call .value").first().waitFor();
    const before = [{}, ...(await inView(box)), {}];

    await page.getByRole("link", { name: "Sessions" }).click();
    await page.locator("tbody a").waitFor();
    await page.goBack();
    await expectStill(box, before);
    await page.reload();
    await expectStill(box, before);
  });

  it("keeps the page still when a card comes above the reader, and puts it back after a reload", async () => {
    const project = fixtureProject();
    const pay = tool({ name: "pay", description: "Pay.", needsApproval: true, run() {} });
    const agent = defineAgent({ name: "desk", tools: [count, pay], ...UNLIMITED });
    const turns = Array.from({ length: 40 }, (_, turn) => calls("count", { turn }));
    const { runner } = storeOf(project, { providers: [scriptedModel([...turns, "Counted.", calls("pay")])] });
    await runner.runReact(agent, "Count.", { sessionId: "long" });
    const { page, visit, region, button } = await openStudio(project);
    await visit("long");
    const box = region("Conversation").locator(".body");
    await textOf(box).toContain("Counted.");
    await box.hover();
    await page.mouse.wheel(0, -1000);
    await button("Latest").waitFor();
    const { y } = await box.boundingBox();
    const top = expect.poll(async () => (await box.boundingBox()).y, { timeout: 40_000 });

    await runner.runReact(agent, "Pay.", { sessionId: "long" });
    await button("Approve").waitFor();
    await top.toBeCloseTo(y, -0.5);
    await page.reload();
    await button("Approve").waitFor();
    await top.toBeCloseTo(y, -0.5);
  });

  it("of 10,000 turns opens at its end, is searched whole, and never holds more than a page", async () => {
    const project = fixtureProject();
    await countTo(project, 10_000);
    const { page, visit, region, traffic, button } = await openStudio(project);
    const before = traffic.bytes;
    await visit("long");
    const box = region("Conversation").locator(".body");
    const turnsInView = () => expect.poll(async () => (await inView(box)).map(({ turn }) => turn), { timeout: 60_000 });
    await turnsInView().toContain(9999);
    expect(traffic.bytes - before).toBeLessThan(350_000);

    await box.evaluate((body) => body.scrollTo(0, body.scrollHeight / 2));
    await turnsInView().toContainEqual(expect.closeTo(5000, -2));
    await textOf(region("Timeline").locator(".axis")).toMatch(/rows 9,9\d\d to 10,\d+ of 20,000/);

    // It is 20,000 characters into a result.
    await page.keyboard.press("/");
    await page.keyboard.type(" needle");
    await turnsInView().toContain(4321);
    await textOf(page.locator(".search output")).toBe("1 of 1");
    await textOf(page.locator(".marked .match")).toMatch(/hay Needle/);

    await page.getByRole("searchbox").fill("Counted 777");
    await textOf(page.locator(".search output")).toBe("1 of 11");
    await turnsInView().toContain(777);
    await page.keyboard.press("Shift+Enter");
    await turnsInView().toContain(7779);
    await button("Next match").click();
    await turnsInView().toContain(777);
    await page.getByRole("searchbox").fill("nowhere");
    await textOf(page.locator(".search output")).toBe("No match");

    await button("First").click();
    await turnsInView().toContain(1);
    await box.press("End");
    await turnsInView().toContain(9999);
    await box.press("Home");
    await turnsInView().toContain(1);
    expect(await page.locator("main *").count()).toBeLessThan(4000);
  });
});
