// Memories stored by a released version open whole in every later one, and are indexed again under its search terms.

import { fork } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { MemoryBackend } from "@nonoka/core";
import { searchTerms } from "@nonoka/core/store";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { scriptsOfFormat } from "../../../packages/store-redis/src/server/script.js";
import { hasRedis } from "../../../packages/store-redis/test/redis-server.js";
import { prepareVersionCheck } from "../../../packages/store-sqlite/src/database/schema.js";
import { MEMORY_SCHEMA } from "../../../packages/store-sqlite/src/memory/schema.js";
import { openRaw } from "../../../packages/store-sqlite/test/files.js";
import { dumpRedis } from "../redis-dump.js";
import { restorers, type WorkingCopy } from "../restore.js";
import { storesAt } from "../stores.mjs";
import { NOTES } from "./notes.js";

const FIXTURES = join(import.meta.dirname, "fixtures");
const TEAM = "team:{b}";
const COFFEE = "ກາເຟ";

for (const fixture of readdirSync(FIXTURES)) {
  describe(`memories of ${fixture} in SQLite`, () => testFixture(join(FIXTURES, fixture), "sqlite"));
  describe.skipIf(!hasRedis)(`memories of ${fixture} in Redis`, () => testFixture(join(FIXTURES, fixture), "redis"));
}

function testFixture(fixture: string, store: keyof typeof restorers): void {
  const createdAt = JSON.parse(readFileSync(join(fixture, `${store}.json`), "utf8"));
  const storedIn = (scope) => NOTES[scope].map((note) => ({ ...note, createdAt: createdAt[note.id] })).reverse();

  async function open(): Promise<WorkingCopy & { memory: MemoryBackend }> {
    const copy = await restorers[store](fixture);
    const { memory } = storesAt(copy.place);
    onTestFinished(() => memory.close().then(copy.remove));
    return { ...copy, memory };
  }

  it("are whole and in order, before and after they are indexed", async () => {
    const { memory } = await open();
    for (const scope of Object.keys(NOTES)) {
      expect(await listAll(memory, scope)).toEqual(storedIn(scope));
      await memory.search(scope, COFFEE);
      expect(await listAll(memory, scope)).toEqual(storedIn(scope));
    }
  });

  it("are found by the new terms, and by those that found them before", async () => {
    const { memory } = await open();
    const queries = [COFFEE, "قهوة", "strasse", "กาแฟ", "green", "绿茶"];
    const found = await Promise.all(queries.map((query) => memory.search("ann", query)));
    const tea = "odd id: {ü} \n";
    expect(found.map((entries) => entries.map(({ id }) => id).sort())).toEqual([
      ["lao"],
      ["article", "vowels"],
      ["street"],
      ["thai"],
      [tea],
      [tea],
    ]);
  });

  it("keep the place of a listing that began before they were indexed", async () => {
    const { memory } = await open();
    const { cursor } = await memory.list("ann", { limit: 4 });
    await memory.search("ann", COFFEE);
    expect((await memory.list("ann", { cursor })).entries).toEqual(storedIn("ann").slice(4));
  });

  it("can be replaced and deleted before and while they are indexed", async () => {
    const copy = await open();
    const { memory } = copy;
    await memory.add(TEAM, { id: "n0", text: "Likes tea" });
    await memory.delete(TEAM, "n1");
    await Promise.all([
      memory.search(TEAM, COFFEE),
      (async () => {
        for (let n = 219; n >= 200; n--)
          await (n % 2 ? memory.delete(TEAM, `n${n}`) : memory.add(TEAM, { id: `n${n}`, text: "Likes tea" }));
      })(),
    ]);
    expect(await memory.search(TEAM, "tea", { limit: 1000 })).toHaveLength(11);
    expect(await memory.search(TEAM, COFFEE, { limit: 1000 })).toHaveLength(198);
    await expectOnlyCurrentTerms(copy);
  });

  it("leave no term behind when a process that splits words in another way deletes them", async () => {
    const copy = await open();
    await expectOnlyCurrentTerms(copy);
    const spy = vi.spyOn(Intl.Segmenter.prototype, "segment").mockImplementation((segment) => [{ segment }] as never);
    onTestFinished(() => spy.mockRestore());
    for (const [scope, notes] of Object.entries(NOTES)) {
      for (const { id } of notes) expect(await copy.memory.delete(scope, id)).toBe(true);
    }
    expect(await storedTerms(copy)).toEqual([]);
  });

  it("are all found by each of several processes that start at once, after one was killed halfway", async () => {
    const copy = await open();
    const before = await storedTerms(copy);
    expect(await searchFromProcesses(copy, [{ dieAtText: 150 }])).toEqual(["SIGKILL"]);
    const halfway = await storedTerms(copy);
    expect(halfway).not.toEqual(before);

    expect(await searchFromProcesses(copy, [{}, {}, {}])).toEqual([220, 220, 220]);
    expect(await storedTerms(copy)).not.toEqual(halfway);
    expect(await listAll(copy.memory, TEAM)).toEqual(storedIn(TEAM));
    await expectOnlyCurrentTerms(copy);
  });

  it("are all found when several processes are the first to open them", async () => {
    const copy = await open();
    expect(await searchFromProcesses(copy, [{}, {}, {}, {}])).toEqual([220, 220, 220, 220]);
    await expectOnlyCurrentTerms(copy);
  });

  it.each<[string, (memory: MemoryBackend) => Promise<unknown>]>([
    ["a search", (memory) => memory.search("ann", COFFEE)],
    ["an add", (memory) => memory.add("ann", { text: "Likes tea" })],
  ])("fail the version check of format 1 after %s", async (_, use) => {
    const { memory, place, server } = await open();
    await use(memory);
    if ("path" in place) {
      const db = openRaw(place.path);
      const check = prepareVersionCheck(db, { ...MEMORY_SCHEMA, migrations: MEMORY_SCHEMA.migrations.slice(0, 1) });
      expect(check).toThrow(expect.objectContaining({ code: "format_too_new" }));
    } else {
      const check = server.command("EVAL", scriptsOfFormat(1)().lua, 1, "nonoka:{memory:ann}:entries");
      await expect(check).rejects.toThrow("NEWFORMAT");
    }
  });
}

async function listAll(memory: MemoryBackend, scope: string) {
  return (await memory.list(scope, { limit: 1000 })).entries;
}

/** Each process gives the number of entries that it found, or the signal that ended it. */
async function searchFromProcesses({ place }: WorkingCopy, settings: { dieAtText?: number }[]): Promise<unknown[]> {
  const children = settings.map((own) => {
    const args = [JSON.stringify({ place, scope: TEAM, query: COFFEE, ...own })];
    return fork(join(import.meta.dirname, "search.mjs"), args, { execArgv: [] });
  });
  await Promise.all(children.map((child) => once(child, "message")));
  return Promise.all(
    children.map(async (child) => {
      let found: unknown;
      child.once("message", (count) => (found = count)).send("go");
      const [, signal] = await once(child, "close");
      return signal ?? found;
    }),
  );
}

/** Searches every scope. The index must then have each entry's terms once, and nothing else. */
async function expectOnlyCurrentTerms(copy: WorkingCopy & { memory: MemoryBackend }): Promise<void> {
  const expected: string[] = [];
  for (const scope of Object.keys(NOTES)) {
    await copy.memory.search(scope, COFFEE);
    for (const { text } of await listAll(copy.memory, scope)) expected.push(...new Set(searchTerms(text)));
  }
  expect(await storedTerms(copy)).toEqual(expected.sort());
}

/** Each term in the index, once for each entry that has it. */
async function storedTerms({ place, server }: WorkingCopy): Promise<string[]> {
  if ("url" in place) {
    const sets = Object.values(await dumpRedis(server)).filter(({ type }) => type === "zset");
    const members = sets.flatMap(({ contents }) => contents.filter((_, at) => at % 2 === 1));
    return members
      .map((member) => member.split(" ")[0])
      .filter(Boolean)
      .sort();
  }
  const db = openRaw(place.path);
  db.exec("CREATE VIRTUAL TABLE temp.vocabulary USING fts5vocab (main, memory_terms, instance)");
  // Each term starts with its scope's tag, of 16 characters.
  return (db.prepare("SELECT substr(term, 17) FROM vocabulary").pluck().all() as string[]).sort();
}
