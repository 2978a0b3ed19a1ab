import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { expect, it, onTestFinished } from "vitest";
import { hasRedis, startRedis } from "../../../packages/store-redis/test/redis-server.js";

const DEMO = fileURLToPath(new URL("../dist/demo.js", import.meta.url));
const STORY =
  /look_up_order.*waiting for approval.*approves.*left the account.*SIGKILL.*recover\(\) found it.*ledger:\n {3}#1 {2}order 7 {2}\$64\.00\n\n/s;

function demo(env: Record<string, string> = {}) {
  return new Promise<{ code: unknown; output: string }>((resolve) =>
    execFile(process.execPath, [DEMO], { env }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, output: stdout + stderr }),
    ),
  );
}

it("pays once on SQLite, with no key, and says that its model is scripted", async () => {
  const { code, output } = await demo();
  expect(output).toMatch(STORY);
  expect(output).toContain("Model: scripted");
  expect(output).not.toContain("lease to expire");
  expect(code).toBe(0);
});

it.runIf(hasRedis)("pays once on Redis, by a change of config alone", async () => {
  const redis = await startRedis();
  onTestFinished(() => redis.stop());
  const { code, output } = await demo({ NONOKA_STORE: redis.url });
  expect(output).toMatch(STORY);
  expect(await redis.command("KEYS", "*:journal")).toHaveLength(1);
  expect(code).toBe(0);
});

it("uses the model in NONOKA_MODEL, and fails if that leaves the ledger wrong", async () => {
  const server = createServer(async (request, response) => {
    const { messages } = (await json(request)) as { messages: { role: string }[] };
    const call = { id: "1", type: "function", function: { name: "refund", arguments: '{"orderId":7,"cents":8500}' } };
    const isDone = messages.at(-1)?.role === "tool";
    const message = { role: "assistant", ...(isDone ? { content: "Done." } : { tool_calls: [call] }) };
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ choices: [{ index: 0, message, finish_reason: isDone ? "stop" : "tool_calls" }] }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());

  const OPENAI_BASE_URL = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const { code, output } = await demo({ NONOKA_MODEL: "openai/wrong-item", OPENAI_BASE_URL });
  expect(output).toMatch(/Model: openai\/wrong-item.*\$85\.00.*should hold exactly one refund, of \$64\.00/s);
  expect(code).toBe(1);
});

it("says which key a real model needs", async () => {
  const { code, output } = await demo({ NONOKA_MODEL: "openai/gpt-5" });
  expect(output).toContain("Set OPENAI_API_KEY");
  expect(code).toBe(1);
});
