import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Runner } from "@nonoka/runtime";
import { sqliteMemory, sqliteStore } from "@nonoka/store-sqlite";
import { scriptedModel } from "@nonoka/testing";
import { expect, it, onTestFinished } from "vitest";
import { storedAgent } from "./scenario.mjs";

// The file has every type of record of format 1. Never write it again: a new format gets a file of its own.
it("opens a database of format 1 whole, and goes on with its paused session", async () => {
  const folder = mkdtempSync(join(tmpdir(), "nonoka-"));
  const path = join(folder, "sessions.db");
  copyFileSync(join(import.meta.dirname, "format-1.db"), path);
  const providers = [scriptedModel(["Paid.", "All paid.", "A title"])];
  const runner = new Runner({ providers, checkpoint: sqliteStore({ path }), memory: sqliteMemory({ path }) });
  onTestFinished(() => runner.close().then(() => rmSync(folder, { recursive: true })));
  const effects = [];
  const agent = storedAgent(effects);

  const { messages, pending } = await runner.getSession("s", { owner: "ann" });
  expect(messages).toHaveLength(13);
  expect(pending).toMatchObject([{ kind: "approval", agent: "clerk", args: { cents: 5 } }]);
  expect((await runner.listSessions({ status: "paused" })).sessions).toMatchObject([{ id: "s", title: "Try" }]);
  expect((await runner.runReact(agent, "Read.", { sessionId: "s", requestId: "first" })).data).toBe("Done.");
  expect(await runner.memory.search("ann", "绿茶")).toMatchObject([{ id: "tea" }]);

  const result = await runner.resume(agent, "s", { decisions: { [pending[0].id]: { type: "approve" } } });
  expect([result.data, effects]).toEqual(["All paid.", [5]]);
});
