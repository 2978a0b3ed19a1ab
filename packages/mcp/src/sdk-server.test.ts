import { spawn } from "node:child_process";
import { once } from "node:events";
import type { McpServerConfig } from "@nonoka/mcp";
import { describe, expect, it, onTestFinished } from "vitest";
import { here, manage, run, started } from "../test/harness.js";

async function ledger(mode: string, paging = "once"): Promise<McpServerConfig> {
  const args = [here("ledger-server.mjs"), mode, paging];
  if (mode === "stdio") return { command: process.execPath, args };
  const child = spawn(process.execPath, args);
  onTestFinished(() => void child.kill());
  const [port] = await once(child.stdout, "data");
  return { type: mode === "sse" ? "sse" : "http", url: `http://127.0.0.1:${Number(String(port))}/mcp` };
}

describe("a server on the SDK", () => {
  it.each(["stdio", "json", "stream", "sse"])(
    "gives the model a 64-bit id exactly, and once, over %s",
    async (mode) => {
      const { texts } = await run(await started({ s: await ledger(mode) }), ["s__row", { id: 1 }]);
      expect(texts()).toEqual(['{"id":"9007199254740993","payee":"Zoë","cents":5}']);
    },
  );

  it("judges its own formats and patterns, in arguments and in results, but not the types", async () => {
    const mcp = await started({ s: await ledger("stdio") });
    const { texts, seen } = await run(mcp, ["s__book", { day: "tomorrow" }], ["s__book", { day: 5 }]);
    expect(texts()[0]).toBe('{"day":"tomorrow"}');
    expect(seen()[1]?.isError).toBe(true);
  });

  it("does not pass on the request inside an error's data", async () => {
    const { texts } = await run(await started({ s: await ledger("stdio") }), ["s__fail"]);
    expect(texts()[0]).toContain('The bank said no {"status":404,"message":"No such row"}');
    expect(texts()[0]).not.toContain("made-up-credential");
  });

  it.each(["emptyCursor", "startsAgain", "alwaysEmpty", "refusesEmpty"])("lists every tool: %s", async (paging) => {
    const mcp = await started({ s: await ledger("stdio", paging) });
    expect(mcp.status()).toMatchObject([{ tools: ["s__book", "s__row"], problems: [] }]);
  });

  it("fails to start if it repeats a cursor for ever", async () => {
    const { mcp } = manage({ s: await ledger("stdio", "repeats") });
    expect(await mcp.start()).toMatchObject([{ state: "failed", error: expect.stringContaining("repeats a cursor") }]);
  });
});
