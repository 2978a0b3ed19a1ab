import { mcpToolName } from "@nonoka/mcp";
import fc from "fast-check";
import { expect, it } from "vitest";

it("joins plain names, and hashes others the same way in every release", () => {
  expect(mcpToolName("my_files", "read-file")).toBe("my_files__read-file");
  expect(mcpToolName("git", "repo.list")).toBe("git__repo_list_7f4687f57c");
});

it("gives no tool the name of another, even one that imitates a hash", () => {
  const hashed = mcpToolName("git", "repo.list");
  expect(mcpToolName("git", hashed.slice("git__".length))).not.toBe(hashed);
  expect(mcpToolName("a__b", "c")).not.toBe(mcpToolName("a", "b__c"));
  expect(mcpToolName("a_", "b")).not.toBe(mcpToolName("a", "_b"));
});

it("gives any set of tools distinct names that every provider accepts", () => {
  const name = fc.string({ unit: fc.constantFrom("a", "_", "__", ".", "1", "名", "x".repeat(40)), maxLength: 4 });
  const pairs = fc.uniqueArray(fc.tuple(name, name), { selector: (pair) => JSON.stringify(pair), size: "large" });
  fc.assert(
    fc.property(pairs, (tools) => {
      const names = tools.map(([server, tool]) => mcpToolName(server, tool));
      expect(new Set(names).size).toBe(tools.length);
      expect(names.filter((text) => !/^[a-zA-Z_][\w-]{0,63}$/.test(text))).toEqual([]);
    }),
    { seed: 5 },
  );
});
