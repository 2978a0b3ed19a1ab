import { defineAgent } from "@nonoka/core";
import { Runner } from "@nonoka/runtime";
import { scriptedModel } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { ALL, acquired, claim, post, start, summary, write } from "../../../testing/src/conformance/store-fixtures.js";
import { newPath, openRaw, openStore } from "../../test/files.js";

describe("a database that has lost rows", () => {
  it.each([
    ["the last record", "seq = (SELECT max(seq) FROM step_updates)"],
    ["a record in the middle", "seq = 1"],
    ["every record", "true"],
  ])("reports a session without %s as store_corrupt, and can delete it", async (_, lost) => {
    const path = newPath();
    const runner = new Runner({ providers: [scriptedModel(["Hello."])], checkpoint: openStore({ path }) });
    const agent = defineAgent({ name: "greeter", model: "scripted/model" });
    await runner.runReact(agent, "Hi", { sessionId: "s" });
    const db = openRaw(path).exec(`DELETE FROM step_updates WHERE ${lost}`);

    await expect(runner.getSession("s")).rejects.toMatchObject({ code: "store_corrupt" });
    await expect(runner.runReact(agent, "Again", { sessionId: "s" })).rejects.toMatchObject({ code: "store_corrupt" });
    expect(await runner.deleteSession("s")).toBe(true);
    expect(db.prepare("SELECT key FROM sessions UNION SELECT position FROM step_updates").all()).toEqual([]);
  });

  it("keeps the length of the last synced append, and reads no further than a gap", async () => {
    const path = newPath();
    const store = openStore({ path });
    await start(store, "s");
    await store.append("s", write("a", 1, ["b", "c", "d"], { sync: true }));
    openRaw(path).exec("DELETE FROM step_updates WHERE seq IN (1, 3)");

    expect(await store.read("s", 0, ALL)).toEqual({ records: ["first"], length: 4 });
    expect(await store.read("s", 1, ALL)).toEqual({ records: [], length: 4 });
    expect(await store.describe("s")).toMatchObject({ length: 4 });
    expect(await store.acquire("s", claim("b", { replace: "a" }))).toEqual(acquired(4));
  });

  it.each([
    ["records", ["checkpoints", "session_inbox", "session_blobs"]],
    ["snapshot", ["step_updates", "session_inbox", "session_blobs"]],
    ["inbox", ["step_updates", "checkpoints", "session_blobs"]],
    ["blobs", ["step_updates", "checkpoints", "session_inbox"]],
  ])("does not give a new session the %s of one whose row is gone", async (_, alsoLost) => {
    const path = newPath();
    const store = openStore({ path });
    await start(store, "old", {
      records: ["secret", "secret"],
      snapshot: "secret",
      blobs: [{ key: "k", data: Buffer.from("secret") }],
    });
    await post(store, "old", "e1");
    for (const table of ["sessions", ...alsoLost]) openRaw(path).exec(`DELETE FROM ${table}`);

    await start(store, "new");
    expect(await store.read("new", 0, ALL)).toEqual({ records: ["first"], length: 1 });
    expect(await store.readSnapshot("new")).toBeUndefined();
    expect(await store.readBlob("new", "k")).toBeUndefined();
    await post(store, "new", "e1");
  });
});

describe("a session whose row is damaged", () => {
  const indexed = { agent: "support", owner: "ann", tenant: "acme", status: "paused", createdAt: 7 } as const;

  async function damaged(change: string) {
    const path = newPath();
    const store = openStore({ path });
    for (const id of ["bad", "good"])
      await start(store, id, { summary: summary({ ...indexed, wakeAt: 1 }), release: true });
    openRaw(path).exec(`UPDATE sessions SET ${change} WHERE id = 'bad'`);
    return store;
  }

  it.each([
    "substr(summary, 1, 20)",
    "NULL",
    "'null'",
    "'[]'",
    "42",
    "x'ff00'",
    "json_set(summary, '$.title', 1)",
    "json_set(summary, '$.status', 'unheard of')",
  ])("is listed from the index when its summary is %s, and mended by the next summary", async (value) => {
    const store = await damaged(`summary = ${value}`);
    const bad = { ...indexed, id: "bad", length: 1, damaged: true };
    const good = expect.not.objectContaining({ damaged: true });
    expect(await store.describe("bad")).toMatchObject(bad);
    expect((await store.list({ owner: "ann", limit: 9 })).rows).toMatchObject([good, bad]);
    expect((await store.due({ limit: 9 })).rows).toMatchObject([bad, good]);

    await store.acquire("bad", claim("b"));
    await store.append("bad", write("b", 1, [], { summary: summary(indexed), release: true }));
    expect(await store.describe("bad")).toEqual({ ...summary(indexed), id: "bad", length: 1 });
  });

  it.each([
    "summary = NULL, status = NULL",
    "summary = '{', status = 'unheard of', agent = x'00', owner = x'00', created_at = 'then'",
    "summary = '', length = 'long', unread = 'some', lease_expires_at = 'soon'",
  ])("can be described and deleted after %s", async (change) => {
    const store = await damaged(change);
    const status = expect.stringMatching(/^(paused|failed)$/);
    const typed = { agent: expect.any(String), createdAt: expect.any(Number), status };
    expect(await store.describe("bad")).toMatchObject({ ...typed, length: 1, damaged: true });
    await store.acquire("bad", claim("b"));
    expect(await store.delete("bad", "b")).toBe(true);
    expect((await store.list({ limit: 9 })).rows).toMatchObject([{ id: "good" }]);
  });
});
