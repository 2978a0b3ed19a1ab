import Sqlite from "better-sqlite3";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { filesWith, newPath, openMemory, openRaw } from "../../test/files.js";
import { migrate } from "../database/schema.js";
import { MEMORY_SCHEMA } from "./schema.js";

// The text has the word in upper case, and the index in lower. Only its end is sought, as the index shares beginnings.
const SECRET = { id: "secret", text: "Takes ZOLPIDEM at night", metadata: { source: "ZOLPIDEM" } };
const tracesIn = (path: string) => ["OLPIDEM", "olpidem"].filter((trace) => filesWith(path, trace).length > 0);

describe.each([0, undefined])("a memory (vacuumUpToBytes: %s)", (vacuumUpToBytes) => {
  async function withSecret() {
    const path = newPath();
    const memory = openMemory({ path, vacuumUpToBytes });
    await memory.add("ann", SECRET);
    for (let n = 0; n < 40; n++) await memory.add("ann", { text: `Walks at night ${n}` });
    expect(tracesIn(path)).toHaveLength(2);
    return { path, memory };
  }

  it("is erased with its search terms when it is deleted", async () => {
    const { path, memory } = await withSecret();
    expect(await memory.delete("ann", "secret")).toBe(true);
    expect(tracesIn(path)).toEqual([]);
    expect(await memory.search("ann", "night", { limit: 99 })).toHaveLength(40);
    expect(openRaw(path).pragma("integrity_check", { simple: true })).toBe("ok");
  });

  it("is erased with its search terms when it is replaced", async () => {
    const { path, memory } = await withSecret();
    await memory.add("ann", { id: "secret", text: "Sleeps well" });
    expect(tracesIn(path)).toEqual([]);
    expect(await memory.search("ann", "sleeps")).toMatchObject([{ id: "secret" }]);
  });
});

describe("erasing memories", () => {
  it("takes one pass for a thousand deletes, and leaves no word in the index's page keys", async () => {
    const path = newPath();
    const memory = openMemory({ path });
    const ids = Array.from({ length: 1000 }, (_, n) => `n${n}`);
    // Each word lies between two that are kept, so the pages outlive it.
    const words = (id: string, end: string) => [..."abcdefgh"].map((letter) => id + letter + end).join(" ");
    await Promise.all(
      ids.flatMap((id) => [
        memory.add("ann", { id, text: words(id, "x1") }),
        memory.add("ann", { text: words(id, "x0") }),
      ]),
    );
    const pragma = vi.spyOn(Sqlite.prototype, "pragma");
    onTestFinished(() => pragma.mockRestore());

    expect(await Promise.all(ids.map((id) => memory.delete("ann", id)))).toEqual(ids.map(() => true));
    expect(pragma.mock.calls.filter(([sql]) => sql.startsWith("wal_checkpoint"))).toHaveLength(2);
    expect(openRaw(path).prepare("SELECT term FROM memory_terms_idx WHERE instr(term, 'x1')").all()).toEqual([]);
  });

  it("does not fail an add because the text that it replaces cannot be erased yet", async () => {
    const path = newPath();
    const memory = openMemory({ path, busyTimeoutMs: 30 });
    await memory.add("ann", SECRET);
    const reader = openRaw(path).exec("BEGIN; SELECT * FROM memory_entries");
    await memory.add("ann", { id: "secret", text: "Sleeps well" });
    reader.exec("COMMIT");
    await memory.close();
    expect(tracesIn(path)).toEqual([]);
  });

  it("covers what format 1 deleted and left in the file", async () => {
    const path = newPath();
    const db = openRaw(path);
    migrate(db, { ...MEMORY_SCHEMA, migrations: MEMORY_SCHEMA.migrations.slice(0, 1) });
    db.exec("INSERT INTO memory_entries VALUES (1, 'ann', 'a', 'ZOLPIDEM', NULL, 1)");
    db.exec("INSERT INTO memory_terms (rowid, terms) VALUES (1, 'zolpidem')");
    db.exec("DELETE FROM memory_entries WHERE key = 1; DELETE FROM memory_terms WHERE rowid = 1");
    expect(tracesIn(path)).toHaveLength(2);

    await openMemory({ path, vacuumUpToBytes: 0 }).list("ann");
    await vi.waitFor(() => expect(tracesIn(path)).toEqual([]), 50_000);
  });
});
