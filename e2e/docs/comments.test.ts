import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, it } from "vitest";
import { compile } from "../compile.js";

const root = resolve(import.meta.dirname, "../..");
const scratch = join(root, "e2e/.cache/comments");
const read = (path) => readFileSync(join(root, path), "utf8");

/** Each of their functions and classes has an example. Any example may use their exports without importing them. */
const PACKAGES = [
  "core",
  "runtime",
  "extensions",
  "testing",
  "provider-openai",
  "provider-anthropic",
  "provider-ai-sdk",
];
const ENTRIES = [...PACKAGES.map((name) => [name, "index"]), ["core", "provider"], ["core", "store"]];

/** Each export, with the built module that declares it. */
const exported = ENTRIES.flatMap(([folder, entry]) =>
  [...read(`packages/${folder}/src/${entry}.ts`).matchAll(/^export (type )?\{([^}]*)\} from "(.+)";$/gm)].flatMap(
    ([, allTypes, list, from]) =>
      [...list.matchAll(/(type )?(\w+)/g)].map(([, type, name]) => ({
        name,
        isType: Boolean(allTypes ?? type),
        module: join(root, "packages", folder, "dist", from),
      })),
  ),
);

const examples = readdirSync(join(root, "packages"))
  .map((name) => `packages/${name}/src`)
  .filter((folder) => existsSync(join(root, folder)))
  .flatMap((folder) => readdirSync(join(root, folder), { recursive: true }).map((file) => join(folder, file)))
  .filter((path) => /(?<!\.test)\.ts$/.test(path))
  .flatMap((path) => {
    const source = read(path);
    return [...source.matchAll(/(?<=^\s*\/?\*+ )@example\b.*?(?=\*\/|@example)/gms)].map(({ 0: tag, index }) => {
      const [, language, code] = /^```(\w+)\n(.*?)^```$/ms.exec(tag.replace(/^ *\* ?/gm, "")) ?? [];
      return { language, code, where: `${path}:${source.slice(0, index).split("\n").length}` };
    });
  });

/** Makes the exports, and the names in story.ts, global. An example's own names and imports take their place. */
function globals() {
  const story = [...read("e2e/docs/story.ts").matchAll(/^export (?:declare )?(?:const|\{) (\w+)/gm)];
  const all = [...exported, ...story.map(([, name]) => ({ name, module: "./story.js" }))];
  const words = new Set(examples.flatMap(({ code }) => code?.match(/\w+/g)));
  return [...new Map(all.map(({ name, module }) => [name, module]))]
    .filter(([name]) => words.has(name))
    .flatMap(([name, module]) => [
      `import * as _${name} from "${module}";`,
      `declare global { export import ${name} = _${name}.${name}; }`,
    ])
    .join("\n");
}

describe("the examples in doc comments", () => {
  it("are each in a fence that names a language", () => {
    expect(examples.filter(({ language }) => !language).map(({ where }) => where)).toEqual([]);
  });

  it("compile", () => {
    rmSync(scratch, { recursive: true, force: true });
    mkdirSync(scratch, { recursive: true });
    const inTypeScript = examples.filter(({ language }) => language === "ts");
    for (const { where, code } of inTypeScript) writeFileSync(join(scratch, `${where.replace(/\W/g, "-")}.mts`), code);
    copyFileSync(join(import.meta.dirname, "story.ts"), join(scratch, "story.ts"));
    writeFileSync(join(scratch, "globals.ts"), globals());
    const compilerOptions = {
      target: "es2023",
      lib: ["es2023"],
      module: "nodenext",
      types: ["node"],
      strict: true,
      skipLibCheck: true,
      noEmit: true,
      // So that a new package need not be a dependency of e2e.
      paths: {
        "@nonoka/config/evals": [join(root, "packages/config/dist/evals.d.ts")],
        "@nonoka/*": [join(root, "packages/*/dist/index.d.ts")],
      },
    };
    writeFileSync(join(scratch, "tsconfig.json"), JSON.stringify({ compilerOptions }));

    expect(inTypeScript.length).toBeGreaterThan(100);
    expect(compile(scratch)).toBe("");
  });
});

describe("the built declarations", () => {
  /** The comments that stand right before a declaration, or before any of its overloads. */
  const commentsOn = (declaration, text) =>
    text.match(new RegExp(String.raw`/\*\*(?:(?!\*/)[^])*\*/\s*${declaration}\b`, "g"))?.join("") ?? "";
  const textOf = (wanted) =>
    readFileSync(exported.find(({ name }) => name === wanted).module.replace(/js$/, "d.ts"), "utf8");
  const lacksExample = (name) =>
    !commentsOn(`export (?:declare )?(?:function|class|interface|type) ${name}`, textOf(name)).includes("@example");

  it("have an example for each function and class", () => {
    const names = exported.filter(({ isType, name }) => !isType && name !== "EMPTY_TEXT").map(({ name }) => name);

    expect(names.filter(lacksExample)).toEqual([]);
  });

  it("have an example for each contract that users implement", () => {
    const steering = ["Hooks", "Interceptor", "Middleware", "LoopExtension", "ContextStrategy", "Evaluator"];
    const plugins = ["ModelProvider", "ModelCatalog", "CheckpointStore", "MemoryBackend", "Clock", "Skill"];

    expect([...steering, ...plugins].filter(lacksExample)).toEqual([]);
  });

  it.each(["Runner", "WorkflowContext"])("have an example for each method of %s", (name) => {
    const [body] = new RegExp(String.raw`^export (?:declare class|interface) ${name}\b.*?^\}`, "ms").exec(textOf(name));
    const methods = body.match(/(?<=^ {4})(?!constructor)\w+(?=[<(])/gm);

    expect(methods.length).toBeGreaterThan(10);
    expect(methods.filter((method) => !commentsOn(method, body).includes("@example"))).toEqual([]);
  });
});
