import { sqliteMemory, sqliteStore } from "@nonoka/store-sqlite";
import { memoryConformance } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { journal, start } from "../../../testing/src/conformance/store-fixtures.js";
import { newPath } from "../../test/files.js";

describe("sqliteMemory conformance", () => {
  for (const { name, run } of memoryConformance(() => sqliteMemory({ path: newPath() }))) it(name, run);
});

describe("sqliteMemory", () => {
  it("shares a file with the sessions, and keeps both", async () => {
    const path = newPath();
    const before = { memory: sqliteMemory({ path }), store: sqliteStore({ path }) };
    const [entry] = await Promise.all([before.memory.add("ann", { text: "Likes tea" }), start(before.store, "s")]);
    await Promise.all([before.memory.close(), before.store.close()]);

    const [memory, store] = [sqliteMemory({ path }), sqliteStore({ path })];
    expect(await memory.search("ann", "tea")).toEqual([entry]);
    expect(await journal(store, "s")).toEqual(["first"]);
    await Promise.all([memory.close(), store.close()]);
  });

  it("ranks a rare word above common ones, whatever other scopes hold", async () => {
    const memory = sqliteMemory({ path: ":memory:" });
    await memory.add("ann", { id: "rare", text: "Passport expires soon" });
    await Promise.all(Array.from({ length: 20 }, (_, i) => memory.add("ann", { text: `where is the thing ${i}` })));
    await Promise.all(Array.from({ length: 2000 }, () => memory.add("bob", { text: "passport" })));

    expect((await memory.search("ann", "where is the passport"))[0]?.id).toBe("rare");
    await memory.close();
  });

  it("takes text up to its limit, and refuses what it could not keep", async () => {
    const memory = sqliteMemory({ path: ":memory:" });
    const entry = await memory.add("ann", { text: `${"x".repeat(49_996)} tea` });
    expect(await memory.search("ann", `tea ${"y ".repeat(1_000_000)}`)).toEqual([entry]);

    await expect(memory.add("ann", { text: "x".repeat(50_001) })).rejects.toThrow("the limit is 50000");
    for (const refused of [
      () => memory.add("ann", { text: "x", metadata: { big: "x".repeat(50_000) } }),
      () => memory.search("\ud800", "tea"),
      () => memory.list("ann", { limit: -1 }),
      () => memory.list("ann", { cursor: "nonsense" }),
    ]) {
      await expect(refused()).rejects.toMatchObject({ code: "invalid_argument" });
    }
    expect((await memory.list("ann")).entries).toEqual([entry]);
    await memory.close();
  });
});
