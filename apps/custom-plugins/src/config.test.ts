import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, it, onTestFinished } from "vitest";
import { serveAcme } from "../test/acme-server.js";
import { scratchFolder } from "../test/scratch-folder.js";

const bin = createRequire(import.meta.url).resolve("@nonoka/cli/bin");

it("carries a conversation from one process to the next, with both plugins loaded by nonoka.yaml", async () => {
  const server = await serveAcme({ type: "reply", content: [{ type: "text", text: "On its way." }], finish: "stop" });
  onTestFinished(server.close);
  const folder = scratchFolder();
  const env = { ...process.env, ACME_URL: server.url, ACME_API_KEY: "acme-test-key", SESSIONS_FOLDER: folder };
  const nonoka = async (...args) => {
    const options = { cwd: join(import.meta.dirname, ".."), env };
    return JSON.parse((await promisify(execFile)(process.execPath, [bin, ...args, "--json"], options)).stdout);
  };

  const first = await nonoka("run", "Where is order 7?");
  await nonoka("run", "--session", first.sessionId, "And order 8?");

  expect(first).toMatchObject({ status: "completed", data: "On its way." });
  const { turns } = JSON.parse(server.requests()[1]);
  expect(turns.map(({ parts }) => parts[0].text)).toEqual(["Where is order 7?", "On its way.", "And order 8?"]);
  expect(existsSync(join(folder, "data.mdb"))).toBe(true);
});
