import { storeConformance } from "@nonoka/testing";
import { open } from "lmdb";
import { expect, it, onTestFinished } from "vitest";
import { claim, start, summary, write } from "../../../packages/testing/src/conformance/store-fixtures.js";
import { scratchFolder } from "../test/scratch-folder.js";
import { keyOf } from "./keys.js";
import { lmdbStore } from "./lmdb-store.js";

for (const { name, run } of storeConformance(() => lmdbStore({ path: scratchFolder() }))) it(name, run);

it("lists a session whose summary is damaged, and lets it be mended or deleted", async () => {
  const path = scratchFolder();
  const before = lmdbStore({ path });
  const ids = ["mended", "deleted"];
  for (const id of ids) await start(before, id, { summary: summary({ owner: "ann", wakeAt: 1 }), release: true });
  await before.close();
  const db = open({ path, noSubdir: false });
  for (const id of ids) await db.openDB({ name: "summaries", encoding: "string" }).put(keyOf(id), '{"agent":');
  await db.close();

  const store = lmdbStore({ path });
  onTestFinished(() => store.close());
  const damaged = { agent: "support", owner: "ann", status: "running", length: 1, damaged: true };
  expect(await store.describe("mended")).toMatchObject(damaged);
  for (const find of [store.list, store.due]) expect((await find({ limit: 9 })).rows).toMatchObject([damaged, damaged]);

  for (const id of ids) await store.acquire(id, claim("b"));
  await store.append("mended", write("b", 1, [], { summary: summary({ owner: "ann" }), release: true }));
  expect(await store.delete("deleted", "b")).toBe(true);
  expect((await store.list({ limit: 9 })).rows).toEqual([{ ...summary({ owner: "ann" }), id: "mended", length: 1 }]);
});
