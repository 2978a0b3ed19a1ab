import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Runner } from "@nonoka/runtime";
import { sqliteStore } from "@nonoka/store-sqlite";
import { expect, it, onTestFinished } from "vitest";

async function demo(settings: Record<string, string> = {}) {
  const folder = mkdtempSync(join(tmpdir(), "repo-doctor-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const store = join(folder, "sessions.db");
  const env = { TMPDIR: folder, NONOKA_STORE: store, ...settings };
  const program = fileURLToPath(new URL("../dist/demo.js", import.meta.url));
  const [code, stdout] = await new Promise<[unknown, string]>((resolve) =>
    execFile(process.execPath, [program], { env }, (error, text) => resolve([error?.code ?? 0, text])),
  );
  return { code, stdout, store, folder };
}

it("is sent back until the tests pass after its last edit, and leaves only its session behind", async () => {
  const { code, stdout, store, folder } = await demo();

  expect(code).toBe(0);
  expect(stdout).toMatch(/^Model: scripted/);
  expect(stdout.match(/load_skill: ok|edit_file: ok|sent back|exit code \d/g)).toEqual([
    "load_skill: ok",
    "exit code 1",
    "edit_file: ok",
    "sent back",
    "exit code 1",
    "edit_file: ok",
    "exit code 0",
  ]);
  expect(readdirSync(folder).filter((name) => !name.startsWith("sessions.db"))).toEqual([]);
  const runner = new Runner({ checkpoint: sqliteStore({ path: store }) });
  onTestFinished(() => runner.close());
  expect((await runner.listSessions()).sessions).toMatchObject([{ agent: "repo-doctor", status: "completed" }]);
});

it("uses NONOKA_MODEL, and fails a model that passes by changing the tests", async () => {
  const edits = [{ oldText: 'import { test } from "node:test";', newText: "const test = () => {};" }];
  const toolCalls = [
    { name: "files__edit_file", arguments: JSON.stringify({ path: "test/invoice.test.mjs", edits }) },
    { name: "run_tests", arguments: "{}" },
  ];
  // A scripted model behind OpenAI's protocol.
  const server = createServer((_, response) => {
    const call = toolCalls.shift();
    const delta = call
      ? { tool_calls: [{ index: 0, id: call.name, type: "function", function: call }] }
      : { content: "Done." };
    const chunk = { choices: [{ index: 0, delta, finish_reason: call ? "tool_calls" : "stop" }] };
    response
      .writeHead(200, { "content-type": "text/event-stream" })
      .end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const OPENAI_BASE_URL = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;

  const { code, stdout } = await demo({ NONOKA_MODEL: "openai/cheat", OPENAI_BASE_URL, OPENAI_API_KEY: "none" });

  expect(code).toBe(1);
  expect(stdout).toMatch(/^Model: openai\/cheat\n.*exit code 0.*: failed\n.*invoice\.test\.mjs is as it was/s);
});
