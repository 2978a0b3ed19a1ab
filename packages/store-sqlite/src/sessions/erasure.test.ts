import { once } from "node:events";
import { statSync } from "node:fs";
import type { CheckpointStore } from "@nonoka/core";
import { describe, expect, it, vi } from "vitest";
import { journal, post, start, summary, write } from "../../../testing/src/conformance/store-fixtures.js";
import { filesWith, newPath, openRaw, openStore, startChild } from "../../test/files.js";

/** Puts the word in every place that a session has, and in earlier versions of those that are replaced. */
async function plant(store: CheckpointStore, id: string, word: string, blobCount = 1): Promise<void> {
  const data = Buffer.alloc(256 * 1024, word);
  const blobs = Array.from({ length: blobCount }, (_, n) => ({ key: `k${n}`, data }));
  const records = [word, word.repeat(2000)];
  await start(store, id, {
    records,
    blobs,
    snapshot: word.repeat(900),
    summary: summary({ title: `${word} at first` }),
  });
  const consumed = await post(store, id, `${word} consumed`);
  await post(store, id, `${word} unread`);
  await store.append(id, write("a", 2, [word], { consumed, snapshot: word, summary: summary({ title: word }) }));
}

/** Another process that has the file open. The function moves it into a read, and then out of it. */
async function startReader(path: string): Promise<() => Promise<unknown>> {
  const child = startChild("reader", path);
  await once(child, "message");
  return () => {
    child.send("next");
    return once(child, "message");
  };
}

describe("deleting a session", () => {
  it.each([0, undefined])("erases it while another process has the file open (vacuumUpToBytes: %s)", async (limit) => {
    const path = newPath();
    const store = openStore({ path, vacuumUpToBytes: limit });
    await plant(store, "s", "SECRET");
    await plant(store, "other", "KEPT");
    await startReader(path);
    openRaw(path).pragma("wal_checkpoint");
    expect(filesWith(path, "SECRET").sort()).toEqual(["sessions.db", "sessions.db-wal"]);

    expect(await store.delete("s", "a")).toBe(true);
    expect(filesWith(path, "SECRET")).toEqual([]);
    expect(await journal(store, "other")).toEqual(["KEPT", "KEPT".repeat(2000), "KEPT"]);
    expect(await store.readBlob("other", "k0")).toHaveLength(256 * 1024);
  });

  it("leaves no stray copy of a record that shared its pages with other sessions", async () => {
    const path = newPath();
    const store = openStore({ path });
    const ids = Array.from({ length: 150 }, (_, n) => `s${n}`);
    let seed = 1;
    const random = (below: number) => {
      seed = (seed * 48_271) % 2_147_483_647;
      return seed % below;
    };
    await Promise.all(ids.map((id) => start(store, id)));
    for (let seq = 1; seq < 10; seq++) {
      await Promise.all(ids.map((id) => store.append(id, write("a", seq, [`<${id}>`.repeat(5 + random(100))]))));
    }
    while (ids.length > 20) {
      const [id] = ids.splice(random(ids.length), 1);
      await store.delete(id, "a");
      expect(filesWith(path, `<${id}>`), id).toEqual([]);
    }
  });

  it("gives its space to later sessions", async () => {
    const path = newPath();
    const store = openStore({ path, vacuumUpToBytes: 0 });
    const sizes = [];
    for (const id of ["first", "second", "third"]) {
      await plant(store, id, "SECRET", 20);
      await store.delete(id, "a");
      sizes.push(statSync(path).size);
    }
    expect(sizes[2]).toBeLessThan(sizes[0] * 1.01);
  });

  it("keeps the row numbers of another program's table that has no key", async () => {
    const path = newPath();
    const db = openRaw(path).exec("CREATE TABLE notes (text); INSERT INTO notes (rowid, text) VALUES (7, 'mine')");
    const store = openStore({ path });
    await plant(store, "s", "SECRET");
    await store.delete("s", "a");
    expect(db.prepare("SELECT rowid FROM notes").pluck().all()).toEqual([7]);
    expect(filesWith(path, "SECRET")).toEqual([]);
  });

  it("is finished by close", async () => {
    const path = newPath();
    const store = openStore({ path });
    await plant(store, "s", "SECRET", 20);
    await startReader(path);
    expect(await Promise.all([store.delete("s", "a"), store.close()])).toEqual([true, undefined]);
    expect(filesWith(path, "SECRET")).toEqual([]);
  });

  it("is finished by the next process after a kill halfway, and the id is free meanwhile", async () => {
    const path = newPath();
    const before = openStore({ path });
    await plant(before, "s", "SECRET", 60);
    await before.close();
    await once(startChild("dieDeleting", path), "exit");
    const blobs = openRaw(path).prepare("SELECT count(*) FROM session_blobs").pluck();
    expect(blobs.get()).toSatisfy((count: number) => count > 0 && count < 60);

    const store = openStore({ path });
    expect(await store.describe("s")).toBeUndefined();
    await start(store, "s");
    expect(await store.readBlob("s", "k59")).toBeUndefined();
    await vi.waitFor(() => expect(filesWith(path, "SECRET")).toEqual([]), 50_000);
    expect(await journal(store, "s")).toEqual(["first"]);
  });
});

describe("deleting a session while another process is reading", () => {
  async function whileReading(busyTimeoutMs: number) {
    const path = newPath();
    const store = openStore({ path, busyTimeoutMs });
    await plant(store, "s", "SECRET");
    const moveReader = await startReader(path);
    await moveReader();
    return { path, store, endRead: moveReader };
  }

  it("waits for the read to end, and other sessions go on meanwhile", async () => {
    const { path, store, endRead } = await whileReading(50_000);
    const deleted = store.delete("s", "a");
    await start(store, "other");
    expect(await store.describe("s")).toBeUndefined();
    await endRead();
    expect(await deleted).toBe(true);
    expect(filesWith(path, "SECRET")).toEqual([]);
  });

  it("says that the text is still there if the read goes on, and erases it later unasked", async () => {
    const { path, store, endRead } = await whileReading(30);
    const refusal = { code: "store_unavailable", message: expect.stringContaining("its text is still") };
    await expect(store.delete("s", "a")).rejects.toMatchObject(refusal);
    await expect(store.delete("s", "a")).rejects.toMatchObject(refusal);
    expect(await store.describe("s")).toBeUndefined();
    await endRead();
    await vi.waitFor(() => expect(filesWith(path, "SECRET")).toEqual([]), 50_000);
  });
});
