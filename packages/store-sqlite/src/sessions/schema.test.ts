import { sqliteStore } from "@nonoka/store-sqlite";
import { storeConformance } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { ALL, acquired, claim, ids, summary } from "../../../testing/src/conformance/store-fixtures.js";
import { filesWith, newPath, openRaw, openStore } from "../../test/files.js";
import { migrate, prepareVersionCheck } from "../database/schema.js";
import { SESSIONS_SCHEMA } from "./schema.js";

const FORMAT_1 = {
  ...SESSIONS_SCHEMA,
  migrations: [SESSIONS_SCHEMA.migrations[0].replace(/position INTEGER.*/, "position INTEGER PRIMARY KEY,")],
};

function emptyFormatOneFile() {
  const path = newPath();
  const db = openRaw(path).exec("PRAGMA journal_mode = WAL");
  migrate(db, FORMAT_1);
  return { path, db };
}

/** Each session is named for its status, and has two records and a cancel flag for run 3. */
function formatOneFile() {
  const { path, db } = emptyFormatOneFile();
  for (const [key, status] of (["running", "paused", "completed", "failed", "cancelled"] as const).entries()) {
    db.prepare("INSERT INTO sessions VALUES (?, ?, 'support', NULL, ?, 1, ?, 'a', 'holder', NULL, 3)").run(
      key + 1,
      status,
      status,
      JSON.stringify(summary({ status })),
    );
    for (const seq of [0, 1]) db.prepare("INSERT INTO step_updates VALUES ((? << 32) | ?, 'x')").run(key + 1, seq);
  }
  return { path, db };
}

describe("conformance of a file that began as format 1", () => {
  for (const { name, run } of storeConformance(() => sqliteStore({ path: emptyFormatOneFile().path }))) it(name, run);
});

describe("a database of format 1", () => {
  it("has the cancel flags of its unfinished sessions turned into inbox entries", async () => {
    const store = openStore({ path: formatOneFile().path });
    expect(ids((await store.due({ limit: 9 })).rows)).toEqual(["running", "paused"]);
    for (const id of ["running", "paused"]) {
      expect(await store.readInbox(id, ALL)).toMatchObject([{ text: '{"type":"cancel","run":3}' }]);
      expect(await store.acquire(id, claim("b"))).toEqual(acquired(2, 1));
    }
    for (const id of ["completed", "failed", "cancelled"])
      expect(await store.acquire(id, claim("b"))).toEqual(acquired(2));
  });

  it("gains lengths that outlast its records", async () => {
    const { path, db } = formatOneFile();
    const store = openStore({ path });
    await store.describe("paused");
    db.exec("DELETE FROM step_updates");
    expect(await store.read("paused", 0, ALL)).toEqual({ records: [], length: 2 });
  });

  it("loses the text that it had left in its free space, however large it is", async () => {
    const { path, db } = formatOneFile();
    db.prepare("UPDATE step_updates SET record = ?").run("SECRET".repeat(1000));
    db.exec("UPDATE step_updates SET record = 'x'; PRAGMA wal_checkpoint(TRUNCATE)");
    expect(filesWith(path, "SECRET")).toEqual(["sessions.db"]);

    const store = openStore({ path, vacuumUpToBytes: 0 });
    await store.acquire("paused", claim("b"));
    await store.delete("paused", "b");
    expect(filesWith(path, "SECRET")).toEqual([]);
    expect(await store.read("running", 0, ALL)).toEqual({ records: ["x", "x"], length: 2 });
  });

  it("opens beside another program's broken view", async () => {
    const { path, db } = formatOneFile();
    db.exec("CREATE VIEW report AS SELECT * FROM dropped");
    expect((await openStore({ path }).list({ limit: 9 })).rows).toHaveLength(5);
  });

  it("is refused afterwards to a connection that knows only that format", async () => {
    const { path, db } = formatOneFile();
    const checkVersion = prepareVersionCheck(db, FORMAT_1);
    await openStore({ path }).describe("paused");
    expect(checkVersion).toThrow(expect.objectContaining({ code: "format_too_new" }));
  });
});
