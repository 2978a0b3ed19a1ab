// Runs inside the built Next.js recipe: starts it, and chats with it in Chromium through a reload and a kill -9.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { defineAgent } from "@nonoka/core";
import { Runner } from "@nonoka/runtime";
import { sqliteStore } from "@nonoka/store-sqlite";
import { scriptedModel } from "@nonoka/testing";
import { chromium } from "playwright-core";

let log = "";
let next;
const cancellations = () => log.match(/Cancelling order 7/g)?.length ?? 0;

async function until(what, holds) {
  for (const end = Date.now() + 60_000; !(await holds()); await sleep(100))
    assert.ok(Date.now() < end, `Gave up waiting until ${what}. Next.js said:\n${log}`);
}

async function start(port) {
  const from = log.length;
  const args = ["node_modules/.bin/next", "start", "--hostname", "127.0.0.1", "--port", port];
  next = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "pipe"] });
  for (const stream of [next.stdout, next.stderr]) stream.on("data", (text) => (log += text));
  await until("it is ready", () => log.includes("Ready", from));
  return new URL(/http:\/\/127\.0\.0\.1:\d+/.exec(log.slice(from))[0]);
}

async function visit(browser, url) {
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => faults.push(error.message));
  await Promise.all([page.waitForResponse(/\/updates/), page.goto(url.href)]);
  const button = (name) => page.getByRole("button", { name, exact: true });
  return {
    page,
    button,
    async say(text) {
      await page.getByLabel("Message").fill(text);
      await button("Send").click();
    },
    shows: (...lines) =>
      until(
        `the page shows ${lines}`,
        async () => `${await page.locator("article p").allTextContents()}` === `${lines}`,
      ),
  };
}

const faults = [];
const runner = new Runner({ providers: [scriptedModel([])], checkpoint: sqliteStore({ path: "sessions.db" }) });
const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
try {
  // A run that an earlier process left unfinished is taken up before any request.
  const left = { sessionId: "left", suspend: AbortSignal.abort() };
  const support = defineAgent({ name: "support", model: "scripted/demo" });
  await assert.rejects(runner.runReact(support, "Hello.", left), { code: "run_suspended" });
  const url = await start("0");
  await until("it has resumed that run", async () => (await runner.describeSession("left")).status === "paused");

  assert.equal((await fetch(new URL("/api/sessions", url))).status, 401);

  const question = "Cancel order 7? Yes No";
  const ann = await visit(browser, url);
  await ann.say("Cancel my order.");
  await ann.shows("Cancel my order.", question);
  await ann.page.reload();
  await ann.shows("Cancel my order.", question);

  const bob = await visit(browser, url);
  await bob.say("And mine.");
  await bob.shows("And mine.", question);
  await bob.button("No").click();
  await bob.shows("And mine.", "Is there anything else?");
  assert.equal(cancellations(), 0);

  next.kill("SIGKILL");
  await once(next, "exit");
  await start(url.port);
  await ann.button("Yes").click();
  await ann.shows("Cancel my order.", "Is there anything else?");
  await ann.page.reload();
  await ann.shows("Cancel my order.", "Is there anything else?");
  assert.equal(cancellations(), 1);
  assert.deepEqual(faults, []);
} finally {
  next?.kill("SIGKILL");
  await browser.close();
  await runner.close();
}
