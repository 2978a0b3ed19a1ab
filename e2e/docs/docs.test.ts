import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { loadConfig } from "@nonoka/config";
import { loadEval } from "@nonoka/config/evals";
import { beforeAll, describe, expect, it } from "vitest";
import { BLOCK, blocksOf } from "../../scripts/code-blocks.mjs";
import { compile } from "../compile.js";

const root = resolve(import.meta.dirname, "../..");
// Inside the workspace, so that the examples find the built packages.
const scratch = join(root, "e2e/.cache/docs");

const inFolder = (folder, name) => readdirSync(join(root, folder)).map((entry) => join(folder, entry, name));
const pages = [
  "README.md",
  "CONTRIBUTING.md",
  "bench/README.md",
  ...inFolder("docs", ""),
  ...inFolder("docs/recipes", ""),
  ...inFolder("packages", "README.md"),
  ...inFolder("apps", "README.md"),
]
  .filter((path) => path.endsWith(".md") && existsSync(join(root, path)))
  .map((path) => ({ path, text: readFileSync(join(root, path), "utf8") }));

// A recipe has a folder of its own, in which its files import each other and run in the page's order.
const blocks = pages.flatMap(({ path, text }) =>
  blocksOf(text).map(({ file, line, ...block }) => {
    const page = path.replace(/\W/g, "-");
    const isRecipe = path.startsWith("docs/recipes/");
    const name = `${page}-${line}`;
    const source = isRecipe && file ? file : `${name}.mts`;
    return { ...block, where: `${path}:${line}`, name, source, folder: join(scratch, isRecipe ? page : "") };
  }),
);
// Next.js compiles that recipe itself, in scripts/install-check.
const examples = blocks.filter(({ language, where }) => language === "ts" && !where.includes("recipes/nextjs.md"));

describe("the examples in the docs", () => {
  let complaints = "";

  beforeAll(() => {
    rmSync(scratch, { recursive: true, force: true });
    for (const { folder, source, code } of examples) {
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, source), code);
    }
    const compilerOptions = { target: "es2023", module: "nodenext", types: ["node"], strict: true, skipLibCheck: true };
    writeFileSync(join(scratch, "tsconfig.json"), JSON.stringify({ compilerOptions }));
    complaints = compile(scratch);
  });

  it("compile", () => {
    expect(examples.length).toBeGreaterThan(30);
    expect(complaints).toBe("");
  });

  it.each(examples.filter(({ output }) => output))("print what they say: $where", async (example) => {
    const { folder, source, output } = example;
    const { stdout } = await promisify(execFile)(process.execPath, [source.replace(/ts$/, "js")], {
      cwd: folder,
      env: { ...process.env, FORCE_COLOR: "0" },
    });
    expect(stdout).toBe(output);
  });

  it.each(blocks.filter(({ language }) => language === "yaml"))("load as a config: $where", async ({ name, code }) => {
    const path = join(scratch, `${name}.yaml`);
    writeFileSync(path, code);
    if (/^cases:/m.test(code)) {
      writeFileSync(`${path}.json`, JSON.stringify({ agent: { name: "support", model: "scripted/demo" } }));
      return expect((await loadEval(await loadConfig(`${path}.json`), path)).cases).not.toEqual([]);
    }
    const { agents } = await loadConfig(path);
    if (!/^workflows:/m.test(code)) expect(Object.keys(agents)).not.toEqual([]);
  });
});

it("has no link in the docs that leads nowhere", () => {
  const anchorsOf = (file) =>
    [...readFileSync(file, "utf8").matchAll(/^#+ (.+)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = pages.flatMap(({ path, text }) =>
    [...text.replace(BLOCK, "").matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].flatMap(
      ([link, target, anchor]) => {
        const file = target ? resolve(root, dirname(path), target) : join(root, path);
        return existsSync(file) && (!anchor || anchorsOf(file).includes(anchor)) ? [] : `${path}: ${link}`;
      },
    ),
  );
  expect(broken).toEqual([]);
});
