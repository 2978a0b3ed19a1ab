import { copyFileSync, mkdirSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { sqliteStore } from "@nonoka/store-sqlite";
import { describe, expect, it } from "vitest";
import { claim, journal, start, write } from "../../../testing/src/conformance/store-fixtures.js";
import { newPath, openRaw, openStore } from "../../test/files.js";

async function withSession(path: string) {
  const store = openStore({ path });
  await start(store, "s");
  await store.close();
}

describe("opening a database", () => {
  it("creates its folders, and files that only their owner can read", async () => {
    const folder = join(dirname(newPath()), "a", "b");
    await start(openStore({ path: join(folder, "s.db") }), "s");
    const modes = [".", ...readdirSync(folder)].map((name) => [name, statSync(join(folder, name)).mode & 0o777]);
    expect(Object.fromEntries(modes)).toEqual({ ".": 0o700, "s.db": 0o600, "s.db-wal": 0o600, "s.db-shm": 0o600 });
  });

  it("shares a file with another program's tables and user_version", async () => {
    const path = newPath();
    openRaw(path).exec("CREATE TABLE orders (id); INSERT INTO orders VALUES (7); PRAGMA user_version = 42").close();
    await withSession(path);

    const db = openRaw(path);
    expect(db.pragma("user_version", { simple: true })).toBe(42);
    expect(db.prepare("SELECT id FROM orders").all()).toEqual([{ id: 7 }]);
    expect(db.prepare("SELECT id, seq, record FROM sessions JOIN step_updates ON session_key = key").all()).toEqual([
      { id: "s", seq: 0, record: "first" },
    ]);
  });

  it.each<[string, string, (path: string) => unknown]>([
    ["a text file", "store_corrupt", (path) => writeFileSync(path, "Not a database.\n".repeat(100))],
    ["a file cut short", "store_corrupt", (path) => withSession(path).then(() => truncateSync(path, 10_000))],
    [
      "a file with damaged pages",
      "store_corrupt",
      (path) => withSession(path).then(() => writeFileSync(path, readFileSync(path).fill(0xff, 4096, 12_288))),
    ],
    [
      "a file that has lost a table",
      "store_corrupt",
      (path) => withSession(path).then(() => openRaw(path).exec("DROP TABLE step_updates").close()),
    ],
    [
      "another program's sessions",
      "store_corrupt",
      (path) => openRaw(path).exec("CREATE TABLE Sessions (sid)").close(),
    ],
    [
      "a newer format",
      "format_too_new",
      (path) => withSession(path).then(() => openRaw(path).exec("UPDATE nonoka_schema SET version = 99").close()),
    ],
    [
      "a newer format that a crash left in the log",
      "format_too_new",
      async (path) => {
        const live = newPath();
        await withSession(live);
        openRaw(live).exec("UPDATE nonoka_schema SET version = 99");
        for (const suffix of ["", "-wal", "-shm"]) copyFileSync(live + suffix, path + suffix);
      },
    ],
  ])("refuses %s with %s, and changes nothing", async (_, code, prepare) => {
    const path = newPath();
    await prepare(path);
    const state = () => ({ bytes: readFileSync(path, "base64"), files: readdirSync(dirname(path)) });
    const before = state();

    const store = openStore({ path });
    const refusal = { code, message: expect.stringContaining(path) };
    await expect(store.acquire("s", claim("b"))).rejects.toMatchObject(refusal);
    await expect(store.describe("s")).rejects.toMatchObject(refusal);
    await store.close();
    expect(state()).toEqual(before);
  });

  it("stops writing once a newer release has migrated the file", async () => {
    const path = newPath();
    const store = openStore({ path });
    await start(store, "s");
    openRaw(path).exec("UPDATE nonoka_schema SET version = 99");
    await expect(store.append("s", write("a", 1, ["late"]))).rejects.toMatchObject({ code: "format_too_new" });
  });

  it("refuses a path that is missing or names a folder", async () => {
    expect(() => sqliteStore({ path: " " })).toThrow("needs the path of a file");
    const path = newPath();
    mkdirSync(path);
    await expect(openStore({ path }).describe("s")).rejects.toThrow("Check that the path names a file");
  });
});

describe("a lock that another connection holds", () => {
  it("is waited for with the event loop running, even by close", async () => {
    const path = newPath();
    const store = openStore({ path, busyTimeoutMs: 50_000 });
    await start(store, "s");
    const other = openRaw(path).exec("BEGIN IMMEDIATE");
    const appended = store.append("s", write("a", 1, ["second"]));
    expect(await journal(store, "s")).toEqual(["first"]);
    // A timer of this process ends the lock, so a wait that blocked would never see it end.
    setTimeout(() => other.exec("COMMIT"), 50);
    await store.close();

    expect(await appended).toMatchObject({ status: "ok" });
    await expect(journal(store, "s")).rejects.toThrow("has been closed");
    expect(await journal(openStore({ path }), "s")).toEqual(["first", "second"]);
  });

  it("ends in store_unavailable, after which the store still works", async () => {
    const path = newPath();
    const other = openRaw(path).exec("BEGIN EXCLUSIVE");
    const store = openStore({ path, busyTimeoutMs: 30 });
    await expect(store.acquire("s", claim("a"))).rejects.toMatchObject({ code: "store_unavailable" });
    await expect(store.describe("s")).rejects.toThrow("stayed locked");
    other.exec("COMMIT");
    await start(store, "s");
  });
});
