import { readFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { describe, expect, it } from "vitest";
import { importsOf, sourcesOf } from "./imports.js";

const runtime = resolve(import.meta.dirname, "../../packages/runtime");

/** Runtime's folders from the top down. Each may import only those after it, so there can be no circle. */
const LAYERS = [
  ".",
  "stores",
  "workers",
  "sessions",
  "programs",
  "programs/sub-agent",
  "programs/workflow",
  "programs/plan",
  "programs/react",
  "programs/contract",
  "context",
  "extensions",
  "handoffs",
  "frames",
  "calls",
  "models",
  "observe",
  "journal",
  "control",
];

/** `file` is relative to `src`. Imports of types count too. */
function breaches(file, text) {
  const folder = dirname(file);
  if (!LAYERS.includes(folder)) return [`${folder} has no place among the layers`];
  return importsOf(text)
    .filter(({ specifier }) => specifier.startsWith("."))
    .filter(({ specifier }) => LAYERS.indexOf(dirname(join(folder, specifier))) < LAYERS.indexOf(folder))
    .map(({ specifier }) => `${file} imports ${specifier}, which is not below it`);
}

describe("runtime's folders", () => {
  it("import only downward", () => {
    const files = sourcesOf(runtime);
    expect(files.length).toBeGreaterThan(LAYERS.length);
    expect(files.flatMap((file) => breaches(relative(join(runtime, "src"), file), readFileSync(file, "utf8")))).toEqual(
      [],
    );
  });

  it("know nothing of workflows below the programs", () => {
    const below = LAYERS.slice(LAYERS.indexOf("programs/contract"));
    const files = sourcesOf(runtime).filter((file) => below.includes(dirname(relative(join(runtime, "src"), file))));
    // The log lists the reasons for which a run can fail.
    const knowing = files.filter((file) => /(?<!"invalid_)workflow/i.test(readFileSync(file, "utf8")));
    expect(files.length).toBeGreaterThan(below.length);
    expect(knowing).toEqual([]);
  });

  it.each([
    ["calls/execute.ts", 'import { Frame } from "../frames/frame.js";'],
    ["control/stop.ts", 'import type { Runner } from "../runner.js";'],
    ["programs/react/batch.ts", 'export { agentTool } from "../sub-agent/agent-tool.js";'],
    ["journal/writer.ts", 'const { emit } = await import("../observe/emit.js");'],
    ["helpers/misc.ts", ""],
  ])("would be broken in %s by %j", (file, text) => {
    expect(breaches(file, text)).toHaveLength(1);
  });
});
