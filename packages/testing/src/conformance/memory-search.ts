import assert from "node:assert/strict";
import type { MemoryBackend } from "@nonoka/core";
import { same } from "./store-fixtures.js";

const NOTES = {
  allergy: "Ann is allergic to peanuts",
  cafe: "Meets clients at the Café Zürich",
  deploy: "Deployed the billing service on Friday",
  dog: "The dog is called Biscuit",
  office: "The office is on the third floor",
  coffee: "用户喜欢喝咖啡，不加糖",
  cat: "她养了一只猫",
  city: "他住在北京，每天用Python写代码",
};

export const searchChecks: Record<string, (memory: MemoryBackend) => Promise<void>> = {
  async "finds English whatever its case, accents and endings"(memory) {
    const search = await withNotes(memory);
    same(await search("PEANUTS"), ["allergy"]);
    same(await search("peanut"), ["allergy"]);
    same(await search("cafe zurich"), ["cafe"]);
    same(await search("deploying services"), ["deploy"]);
    same(await search("giraffe"), []);
  },

  async "answers a question that shares only some of its words"(memory) {
    const search = await withNotes(memory);
    assert.equal((await search("What is the name of my dog?"))[0], "dog");
    assert.equal((await search("Can I put peanuts in the cake?"))[0], "allergy");
  },

  async "finds Chinese words of one character, of two, and in a question"(memory) {
    const search = await withNotes(memory);
    same(await search("猫"), ["cat"]);
    same(await search("咖啡"), ["coffee"]);
    same(await search("北京"), ["city"]);
    same(await search("python"), ["city"]);
    assert.equal((await search("用户平时喜欢喝什么？"))[0], "coffee");
  },

  async "finds what the end of a long query asks for"(memory) {
    const search = await withNotes(memory);
    const preamble = Array.from({ length: 500 }, (_, n) => `filler${n}`).join(" ");
    same(await search(`${preamble} peanuts?`), ["allergy"]);
  },

  async "puts the best match first, whether it is old or new"(memory) {
    await memory.add("ann", { id: "old", text: "green tea" });
    for (let i = 0; i < 20; i++) await memory.add("ann", { text: i % 2 ? "green door" : "black tea" });
    await memory.add("ann", { id: "new", text: "black door" });
    assert.equal((await memory.search("ann", "green tea", { limit: 1 }))[0]?.id, "old");
    assert.equal((await memory.search("ann", "black door", { limit: 1 }))[0]?.id, "new");
  },

  async "returns 10 matches unless told otherwise, however many another scope has"(memory) {
    for (let i = 0; i < 12; i++) await memory.add("ann", { text: `drinks some tea on day ${i}` });
    await Promise.all(Array.from({ length: 200 }, () => memory.add("bob", { text: "tea" })));
    for (const [options, count] of [
      [undefined, 10],
      [{ limit: 3 }, 3],
      [{ limit: 50 }, 12],
    ] as const) {
      const found = await memory.search("ann", "tea", options);
      same(
        found.map(({ text }) => text.startsWith("drinks")),
        Array(count).fill(true),
      );
    }
  },

  async "never reads a query as syntax"(memory) {
    const search = await withNotes(memory);
    const queries = ['"dog', "dog AND", "NOT dog", "-dog", "NEAR(dog", "text:dog", "@text:{dog}", "^dog*", "dog'; --"];
    for (const query of [...queries, "dog\0", "dog ".repeat(5000)]) same(await search(query), ["dog"]);
    for (const query of ["", " ", "*", "%", ".*", '"', "()", "\\", "OR", "bisc*"]) same(await search(query), []);
  },
};

async function withNotes(memory: MemoryBackend): Promise<(query: string) => Promise<string[]>> {
  for (const [id, text] of Object.entries(NOTES)) await memory.add("ann", { id, text });
  return async (query) => (await memory.search("ann", query)).map(({ id }) => id);
}
