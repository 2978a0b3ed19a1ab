import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium, type Locator } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find(existsSync);

/** In CI the tests always run, so that a missing browser fails them. */
export const hasChromium = executablePath !== undefined || process.env.CI === "true";
if (!hasChromium) console.warn("chromium is not on PATH, so the tests that need it are skipped.");

let browser: Promise<Browser> | undefined;
afterAll(async () => (await browser)?.close());

/** A page in a new profile. The test fails if it throws, breaks its CSP or asks any other address for anything. */
export async function openPage(url: string) {
  browser ??= chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  const page = await (await browser).newPage({ viewport: { width: 1360, height: 900 } });
  page.setDefaultTimeout(40_000);
  const faults: string[] = [];
  const traffic = { urls: [] as string[], bytes: 0 };
  page.on("pageerror", ({ message }) => faults.push(message));
  page.on("console", (line) => /Content Security|Trusted/.test(line.text()) && faults.push(line.text()));
  page.on("request", (request) => {
    traffic.urls.push(request.url());
    if (new URL(request.url()).origin !== new URL(url).origin) faults.push(request.url());
  });
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Network.enable");
  devtools.on("Network.dataReceived", ({ dataLength }) => {
    traffic.bytes += dataLength;
  });
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return {
    page,
    traffic,
    button: (name: string) => page.getByRole("button", { name, exact: true }),
    region: (name: string) => page.getByRole("region", { name }),
    status: page.locator(".facts .status"),
    visit: (id: string) => page.goto(`${new URL(url).origin}/#/session?${new URLSearchParams({ id })}`),
  };
}

export function textOf(locator: Locator) {
  return expect.poll(async () => (await locator.allTextContents()).join("\n"), { timeout: 40_000 });
}
