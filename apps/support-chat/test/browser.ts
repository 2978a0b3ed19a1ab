import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium, type Locator } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";

const timeout = 30_000;
const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find(existsSync);

/** In CI the tests always run, so that a missing browser fails them. */
export const hasChromium = executablePath !== undefined || process.env.CI === "true";
if (!hasChromium) console.warn("chromium is not on PATH, so the tests that need it are skipped.");

let browser: Promise<Browser> | undefined;
afterAll(async () => (await browser)?.close());

/** A tab that is signed in as one of the demo's people. The test fails if it throws. */
export async function signIn({ url }: { url: string }, person: string) {
  browser ??= chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  const page = await (await browser).newPage({ timezoneId: "Asia/Tokyo" });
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
