import { readdirSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { describe, expect, it } from "vitest";

const root = resolve(import.meta.dirname, "../..");
const LIST = /^export (type )?\{([^}]*)\} from "[^"]+";$/gm;

const read = (...path) => readFileSync(join(root, ...path), "utf8");

/** A package's entries, each with the source file that it is built from. The command has none to import. */
function entriesOf(folder) {
  const { name, exports } = JSON.parse(read("packages", folder, "package.json"));
  return Object.entries(exports).flatMap(([subpath, { default: built }]) =>
    built ? { specifier: name + subpath.slice(1), file: `packages/${folder}/src/${basename(built, ".js")}.ts` } : [],
  );
}

/** An entry lists its exports by name, so that none can come or go unseen. */
function namesIn(source) {
  expect(
    source
      .replace(LIST, "")
      .replace(/^\/\/.*/gm, "")
      .trim(),
  ).toBe("");
  return [...source.matchAll(LIST)]
    .flatMap(([, type = "", list]) => list.split(",").flatMap((name) => (name.trim() ? type + name.trim() : [])))
    .sort();
}

describe("exports", () => {
  // After a change that is meant, `pnpm vitest run e2e/exports --update` records it.
  it("are as the snapshot has them", async () => {
    const entries = readdirSync(join(root, "packages")).flatMap(entriesOf);
    const text = entries.map(({ specifier, file }) => [specifier, ...namesIn(read(file))].join("\n  ")).join("\n\n");
    await expect(`${text}\n`).toMatchFileSnapshot("exports.txt");
  });

  it.each(['export * from "./a.js";', "export const a = 1;"])("cannot be added by %j", (source) => {
    expect(() => namesIn(source)).toThrow();
  });

  it.each(["index", "provider"])("from core's %s are values that the docs use", (entry) => {
    const docs = readdirSync(join(root, "docs"))
      .flatMap((file) => (file.endsWith(".md") ? read("docs", file) : []))
      .join("\n");
    const code = docs.match(/```[\s\S]*?```|`[^`\n]+`/g).join(" ");
    const values = namesIn(read(`packages/core/src/${entry}.ts`)).filter((name) => !name.startsWith("type "));

    expect(values.filter((name) => !new RegExp(`\\b${name}\\b`).test(code))).toEqual([]);
  });
});
