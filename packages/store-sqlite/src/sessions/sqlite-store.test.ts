import { statSync } from "node:fs";
import { sqliteStore } from "@nonoka/store-sqlite";
import { storeConformance } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { journal, start, write } from "../../../testing/src/conformance/store-fixtures.js";
import { newPath, openStore } from "../../test/files.js";

describe("sqliteStore conformance", () => {
  for (const { name, run } of storeConformance(() => sqliteStore({ path: newPath() }))) it(name, run);
});

describe("sqliteStore", () => {
  it("writes one page for an ordinary append", async () => {
    const path = newPath();
    const store = openStore({ path });
    await start(store, "s");
    const before = statSync(`${path}-wal`).size;
    await store.append("s", write("a", 1, ["second", "third"]));
    expect(statSync(`${path}-wal`).size - before).toBe(24 + 4096);
  });

  it("keeps a record of 32 MB", async () => {
    const store = openStore({ path: newPath() });
    const record = "汉x".repeat(8 * 1024 * 1024);
    await start(store, "s", { records: [record] });
    expect((await journal(store, "s"))[0] === record).toBe(true);
  });
});
