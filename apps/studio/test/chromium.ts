import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { afterAll } from "vitest";

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find(existsSync);

/** In CI the tests always run, so that a missing browser fails them. */
export const hasChromium = executablePath !== undefined || process.env.CI === "true";
if (!hasChromium) console.warn("chromium is not on PATH, so the tests that need it are skipped.");

let browser: Promise<Browser> | undefined;
afterAll(async () => (await browser)?.close());

/** A page in a new profile. The tests of one file share a browser. */
export async function newPage(options: BrowserContextOptions): Promise<Page> {
  browser ??= chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  return (await browser).newPage(options);
}
