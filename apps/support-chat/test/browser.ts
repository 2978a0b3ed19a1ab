import type { Locator } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { newPage } from "../../studio/test/chromium.js";

export { hasChromium } from "../../studio/test/chromium.js";

const timeout = 30_000;

/** A tab that is signed in as one of the demo's people. The test fails if it throws. */
export async function signIn({ url }: { url: string }, person: string) {
  const page = await newPage({ timezoneId: "Asia/Tokyo" });
  page.setDefaultTimeout(timeout);
  const faults: string[] = [];
  page.on("pageerror", ({ message }) => faults.push(message));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(`${url}/?as=${person}`);
  return {
    page,
    click: (name: string) => page.getByRole("button", { name, exact: true }).last().click(),
    sees: (text: string | RegExp) => page.locator("main").getByText(text).first().waitFor(),
    messages: () => textsOf(page.locator(".bubble")),
    async say(text: string) {
      await page.getByLabel("Message", { exact: true }).fill(text);
      await page.keyboard.press("Enter");
    },
  };
}

export function textsOf(locator: Locator) {
  return expect.poll(() => locator.allTextContents(), { timeout });
}
