import { defineAgent } from "@nonoka/core";
import { Runner } from "@nonoka/runtime";
import { scriptedModel } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { ALL, acquired, claim, post, start, write } from "../../../testing/src/conformance/store-fixtures.js";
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
    ["records", ["checkpoints", "session_inbox"]],
    ["snapshot", ["step_updates", "session_inbox"]],
    ["inbox", ["step_updates", "checkpoints"]],
  ])("does not give a new session the %s of one whose row is gone", async (_, alsoLost) => {
    const path = newPath();
    const store = openStore({ path });
    await start(store, "old", { records: ["secret", "secret"], snapshot: "secret" });
    await post(store, "old", "e1");
    for (const table of ["sessions", ...alsoLost]) openRaw(path).exec(`DELETE FROM ${table}`);

    await start(store, "new");
    expect(await store.read("new", 0, ALL)).toEqual({ records: ["first"], length: 1 });
    expect(await store.readSnapshot("new")).toBeUndefined();
    await post(store, "new", "e1");
  });
});
