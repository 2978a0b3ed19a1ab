import { readdirSync, readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { describe, expect, it } from "vitest";
import { importsOf, sourcesOf } from "./imports.js";

const root = resolve(import.meta.dirname, "../..");
const CORE = ["@nonoka/core", "node:*"];
const RUNTIME = [...CORE, "@nonoka/runtime"];

/** What each package's source may import. Arrows point inward. */
const ALLOWED = {
  core: ["croner", "zod"],
  runtime: [...CORE, "@cfworker/json-schema", "tinyqueue"],
  "store-sqlite": [...CORE, "better-sqlite3"],
  "store-redis": [...CORE, "ioredis"],
  "store-postgres": [...CORE, "pg"],
  "provider-openai": [...CORE, "openai"],
  "provider-anthropic": [...CORE, "@anthropic-ai/sdk"],
  "provider-ai-sdk": [...CORE, "@ai-sdk/provider"],
  mcp: [...CORE, "@humanwhocodes/momoa", "@modelcontextprotocol/sdk", "cross-spawn", "zod"],
  extensions: [...CORE, "@pydantic/genai-prices", "picomatch", "yaml"],
  otel: [...CORE, "@opentelemetry/api"],
  testing: RUNTIME,
  evals: [...RUNTIME, "@nonoka/testing", "fastest-levenshtein", "zod"],
  config: [...RUNTIME, "fastest-levenshtein", "jiti", "yaml", "zod"],
  server: [
    ...RUNTIME,
    "@asteasolutions/zod-to-openapi",
    "@hono/node-server",
    "@modelcontextprotocol/sdk",
    "eventsource-parser",
    "hono",
    "rate-limiter-flexible",
    "zod",
  ],
  "worker-bullmq": [...RUNTIME, "bullmq", "ioredis", "pg"],
  cli: [...CORE, "@nonoka/*", "commander", "wrap-ansi", "zod"],
};

/** Packages that config loads only when the file names them. */
const ON_DEMAND = { config: ["@nonoka/*"] };

const PROGRAMS = [...readdirSync(join(root, "apps")).map((name) => `apps/${name}`), "bench/scaling"];

function breaches(folder, file, text, allowed, onDemand = []) {
  const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const declared = {
    ...manifest.dependencies,
    ...manifest.peerDependencies,
    ...(manifest.private && manifest.devDependencies),
  };
  return importsOf(text).flatMap(({ specifier, isEager }) => {
    const where = `${relative(root, file)} imports ${specifier}`;
    if (specifier.startsWith("."))
      return resolve(file, "..", specifier).startsWith(`${folder}/`) ? [] : `${where}, outside its package`;
    const [name] = /^(@[^/]+\/)?[^/]+/.exec(specifier);
    const isIn = (patterns) =>
      patterns.some((pattern) => (pattern.endsWith("*") ? name.startsWith(pattern.slice(0, -1)) : name === pattern));
    if (!isIn(allowed) && (isEager || !isIn(onDemand))) return `${where}, against the layering`;
    return name.startsWith("node:") || name in declared ? [] : `${where}, which its package.json does not declare`;
  });
}

function check(folder, allowed, onDemand) {
  const files = sourcesOf(folder);
  expect(files).not.toEqual([]);
  return files.flatMap((file) => breaches(folder, file, readFileSync(file, "utf8"), allowed, onDemand));
}

describe("layering", () => {
  it.each(readdirSync(join(root, "packages")))("holds in packages/%s", (name) => {
    expect(check(join(root, "packages", name), ALLOWED[name] ?? [], ON_DEMAND[name])).toEqual([]);
  });

  it.each(PROGRAMS)("lets %s use public exports only", (folder) => {
    expect(check(join(root, folder), ["*"])).toEqual([]);
  });

  it("keeps core's internals out of the examples", () => {
    const examples = PROGRAMS.filter((folder) => folder !== "apps/studio");
    const sources = examples.flatMap((folder) => sourcesOf(join(root, folder)));
    expect(sources.filter((file) => readFileSync(file, "utf8").includes("@nonoka/core/internal"))).toEqual([]);
  });

  it.each([
    ["core", 'import { readFile } from "node:fs";'],
    ["core", 'import type {\n  Runner,\n} from "@nonoka/runtime";'],
    ["core", 'export * from "../../runtime/src/index.js";'],
    ["runtime", 'const driver = await import("better-sqlite3");'],
    ["store-sqlite", 'import "@nonoka/runtime";'],
    ["config", 'import { openai } from "@nonoka/provider-openai";'],
  ])("is broken in %s by %j", (name, text) => {
    const folder = join(root, "packages", name);
    expect(breaches(folder, join(folder, "src/index.ts"), text, ALLOWED[name], ON_DEMAND[name])).toHaveLength(1);
  });
});
