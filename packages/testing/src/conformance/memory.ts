import assert from "node:assert/strict";
import type { MemoryBackend } from "@nonoka/core";
import { type ConformanceCase, casesOf } from "./case.js";
import { languageChecks } from "./memory-languages.js";
import { searchChecks } from "./memory-search.js";
import { ODD_NAMES, same } from "./store-fixtures.js";

/**
 * The promises of `MemoryBackend`, as cases for any test framework. `create` must give an empty backend each time,
 * which the case closes.
 *
 * @example
 * ```ts
 * import { test } from "node:test";
 *
 * for (const { name, run } of memoryConformance(() => inMemoryBackend())) test(name, run);
 * ```
 */
export function memoryConformance(create: () => MemoryBackend | Promise<MemoryBackend>): ConformanceCase[] {
  return casesOf({ ...entryChecks, ...searchChecks, ...languageChecks }, create);
}

const entryChecks: Record<string, (memory: MemoryBackend) => Promise<void>> = {
  async "gives back what was added, exactly"(memory) {
    const text = `Likes tea\n${ODD_NAMES.join(" ")} ${"and more ".repeat(1000)}`;
    const metadata = { tags: [], nested: { empty: {}, none: null }, big: 2 ** 50 + 1 };
    const entry = await memory.add("ann", { text, metadata });
    same({ text: entry.text, metadata: entry.metadata }, { text, metadata });
    assert.ok(Math.abs(entry.createdAt - Date.now()) < 3_600_000, "createdAt is not in milliseconds since 1970.");
    same(await memory.list("ann"), { entries: [entry] });
    same(await memory.search("ann", "tea"), [entry]);
  },

  async "gives each entry without an id one of its own"(memory) {
    const added = await Promise.all([1, 2, 3].map(() => memory.add("ann", { text: "Likes tea" })));
    assert.equal(new Set(added.map(({ id }) => id)).size, 3);
    assert.equal((await memory.list("ann")).entries.length, 3);
  },

  async "replaces the entry that has the same id"(memory) {
    await memory.add("ann", { id: "drink", text: "Likes tea", metadata: { old: true } });
    await Promise.all([1, 2].map(() => memory.add("ann", { id: "drink", text: "Likes coffee" })));
    const { entries } = await memory.list("ann");
    same(
      entries.map(({ id, text, metadata }) => ({ id, text, metadata })),
      [{ id: "drink", text: "Likes coffee" }],
    );
    same(await memory.search("ann", "tea"), []);
    same(await memory.search("ann", "likes coffee"), entries);
  },

  async "deletes an entry from the list and from search"(memory) {
    const kept = await memory.add("ann", { text: "Likes green tea" });
    const { id } = await memory.add("ann", { text: "Likes black tea" });
    assert.equal(await memory.delete("ann", id), true);
    assert.equal(await memory.delete("ann", id), false);
    same(await memory.list("ann"), { entries: [kept] });
    await memory.add("ann", { text: "Owns a bicycle" });
    same(await memory.search("ann", "black tea"), [kept]);
  },

  async "lets nothing cross between scopes, however odd their names"(memory) {
    for (const scope of ODD_NAMES) await memory.add(scope, { id: "same", text: "secret", metadata: { scope } });
    assert.equal(await memory.delete("stranger", "same"), false);
    same(await memory.search("stranger", "secret"), []);
    same(await memory.list("stranger"), { entries: [] });
    for (const scope of ODD_NAMES) {
      const found = [...(await memory.search(scope, "secret")), ...(await memory.list(scope)).entries];
      same(
        found.map(({ metadata }) => metadata),
        [{ scope }, { scope }],
      );
      assert.equal(await memory.delete(scope, "same"), true);
    }
  },

  async "keeps entries with odd ids apart"(memory) {
    for (const id of ODD_NAMES) await memory.add("ann", { id, text: "note" });
    same((await memory.list("ann")).entries.map(({ id }) => id).sort(), ODD_NAMES.toSorted());
    for (const id of ODD_NAMES) assert.equal(await memory.delete("ann", id), true);
  },

  async "lists newest first, 100 to a page unless told otherwise"(memory) {
    const texts = Array.from({ length: 105 }, (_, i) => `note ${i}`);
    for (const text of texts) await memory.add("ann", { text });
    const first = await memory.list("ann");
    const second = await memory.list("ann", { limit: 3, cursor: first.cursor });
    const third = await memory.list("ann", { cursor: second.cursor });
    same([first.entries.length, second.entries.length, third.cursor === undefined], [100, 3, true]);
    same(
      [first, second, third].flatMap(({ entries }) => entries.map(({ text }) => text)),
      texts.toReversed(),
    );
  },

  async "keeps its place in the list while entries are added and deleted"(memory) {
    for (const id of ["1", "2", "3"]) await memory.add("ann", { id, text: "note" });
    const { cursor } = await memory.list("ann", { limit: 1 });
    await memory.delete("ann", "3");
    for (const id of ["4", "5"]) await memory.add("ann", { id, text: "note" });
    same(
      (await memory.list("ann", { cursor })).entries.map(({ id }) => id),
      ["2", "1"],
    );
  },
};
