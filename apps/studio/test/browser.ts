import type { Locator } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { newPage } from "./chromium.js";

export { hasChromium } from "./chromium.js";

/** A page in a new profile. The test fails if it throws, breaks its CSP or asks any other address for anything. */
export async function openPage(url: string) {
  const page = await newPage({ viewport: { width: 1360, height: 900 } });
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
