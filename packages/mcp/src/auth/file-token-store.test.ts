import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { fileTokenStore } from "@nonoka/mcp";
import { expect, it, onTestFinished } from "vitest";
import { scratchFolder } from "../../test/harness.js";

const BUILT = new URL("../../dist/auth/file-token-store.js", import.meta.url);

function processWith(folder: string, code: string) {
  const start = `const store = (await import("${BUILT}")).fileTokenStore(process.argv[1]);`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", start + code, folder]);
  onTestFinished(() => void child.kill("SIGKILL"));
  return child;
}

it("loses no update among processes that hold the lock in turn", async () => {
  const folder = scratchFolder();
  const add = `for (let n = 0; n < 25; n++)
    await store.withLock("k", async () => store.set("k", String(Number((await store.get("k")) ?? 0) + 1)));`;

  await Promise.all([1, 2, 3, 4].map(() => once(processWith(folder, add), "close")));

  expect(await fileTokenStore(folder).get("k")).toBe("100");
  expect(readdirSync(folder)).toEqual(["k.json"]);
});

it("keeps the old value, and frees the lock, after kill -9 in the middle of a write", async () => {
  const folder = scratchFolder();
  const store = fileTokenStore(folder);
  await store.set("k", "old");
  const dieHalfway = `async function* halves() { yield "ne"; process.kill(process.pid, "SIGKILL"); yield "w"; }
    await store.withLock("k", () => store.set("k", halves()));`;

  expect(await once(processWith(folder, dieHalfway), "close")).toEqual([null, "SIGKILL"]);

  expect(
    readdirSync(folder)
      .map((name) => name.split(".").at(-1))
      .sort(),
  ).toEqual(["json", "lock", "tmp"]);
  expect(await store.get("k")).toBe("old");
  // This spares the test the 15 s after which a claim counts as dead.
  const earlier = new Date(Date.now() - 16_000);
  for (const name of readdirSync(folder)) utimesSync(join(folder, name), earlier, earlier);
  await store.withLock("k", () => store.set("k", "new"));
  expect([await store.get("k"), readdirSync(folder)]).toEqual(["new", ["k.json"]]);
});
