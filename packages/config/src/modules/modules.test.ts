import { execFile } from "node:child_process";
import { cpSync, mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { toolsOf } from "@nonoka/core/internal";
import { describe, expect, it } from "vitest";
import { folderWith, mistakeIn, project, TOOLS } from "../../test/project.js";

const DEMO = "agent:\n  model: scripted/demo\n";
const greet = (prelude: string, result: string) =>
  `import { tool } from "@nonoka/core"; ${prelude}
   export const greet = tool({ name: "greet", description: "", execution: { readOnly: true }, run: (_, ctx) => ${result} });`;

describe("imports", () => {
  it("run each file once, so that tools and deps share state", async () => {
    const { config, run } = await project(`${DEMO}  tools: [./a.ts]\ndeps: ./deps.ts:create`, {
      "state.ts":
        "await new Promise((done) => setTimeout(done, 5)); export const state = { closed: 0, close() { this.closed++ } };",
      "deps.ts": `import { state } from "./state.js"; export const create = async () => state;`,
      "a.ts": greet(`import { state } from "./state.js";`, `"same: " + (ctx.deps === state)`),
    });
    const [result, deps] = await Promise.all([run(), config.deps()]);
    expect(result).toMatchObject({ data: expect.stringContaining("same: true") });
    await config.close();
    expect(deps).toMatchObject({ closed: 1 });
  });

  it("reach the project's own packages, and ours by name", async () => {
    const { agent } = await project(`${DEMO}  tools: ["kit:tools", "@nonoka/extensions:readResult"]`, {
      "node_modules/kit/package.json": `{ "name": "kit", "type": "module", "exports": "./index.js" }`,
      "node_modules/kit/index.js": `export const tools = [{ name: "kit", description: "", inputSchema: {}, execution: {}, invoke() {} }];`,
    });
    expect([...toolsOf(await agent()).keys()]).toEqual(["kit", "read_result"]);
  });

  it.each([
    ["export const a = (;", /nonoka.yaml:3: .*bad.ts failed to load: .*bad.ts:1/],
    ["import 'left-pad';", /failed to load: Cannot find module 'left-pad'$/],
    ["export const a = 1;", /exports no tools/],
    [TOOLS, /two tools named/],
  ])("that are broken are explained (%#)", async (source, message) => {
    expect(await mistakeIn(`${DEMO}  tools: [./tools.ts, ./bad.ts]`, { "bad.ts": source })).toMatch(message);
  });

  it("of an optional package that is missing say what to install", async () => {
    const { folder } = folderWith({ "nonoka.yaml": `${DEMO}  tools: [./tools.ts]`, "tools.ts": TOOLS });
    const home = fileURLToPath(new URL("../..", import.meta.url));
    for (const part of ["dist", "package.json"])
      cpSync(join(home, part), join(folder, "config", part), { recursive: true });
    for (const name of ["@nonoka/core", "@nonoka/runtime", "yaml", "zod", "jiti", "fastest-levenshtein"]) {
      const link = join(folder, "config/node_modules", name);
      mkdirSync(dirname(link), { recursive: true });
      symlinkSync(realpathSync(join(home, "node_modules", name)), link);
    }
    const script = `const config = await (await import("./config/dist/index.js")).loadConfig();
      console.log((await config.agents.agent.build()).name);
      await config.runner.build().catch(({ message }) => console.log(message));`;
    const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", script], {
      cwd: folder,
      env: {},
    });
    expect(stdout).toMatch(/^agent\n.*Run: npm install @nonoka\/store-sqlite\n$/);
  });
});

describe("reload", () => {
  const saying = (text: string) => ({ data: expect.stringContaining(`gave: ${text}\n`) });

  it("shows an edit to a file that a tool imports, and keeps the old tools while it is broken", async () => {
    const files = {
      "a.ts": greet(`import { word } from "./word.js";`, "word"),
      "word.ts": `export const word = "old";`,
    };
    const { config, run, write } = await project(`${DEMO}  tools: [./a.ts]`, files);
    expect(await run()).toMatchObject(saying("old"));

    write("word.ts", "export const word = ;");
    await expect(config.reload()).rejects.toMatchObject({ code: "invalid_config" });
    expect(await run()).toMatchObject(saying("old"));

    write("word.ts", `export const word = "newer";`);
    await config.reload();
    expect(await run()).toMatchObject(saying("newer"));
  });

  it("shows each edit to a JSON file that a tool imports", async () => {
    const files = { "a.ts": greet(`import data from "./data.json";`, "data.word"), "data.json": `{ "word": "old" }` };
    const { config, run, write } = await project(`${DEMO}  tools: [./a.ts]`, files);
    expect(await run()).toMatchObject(saying("old"));
    for (const word of ["newer", "newest"]) {
      write("data.json", JSON.stringify({ word }));
      await config.reload();
      expect(await run()).toMatchObject(saying(word));
    }
  });

  it("reaches sub-agents and JavaScript files", async () => {
    const yaml =
      "defaults: { model: scripted/demo }\nagents:\n  lead: { tools: [agent:aide] }\n  aide: { tools: [./a.mjs] }";
    const { config, run, write } = await project(yaml, { "a.mjs": greet("", `"old"`) });
    expect(await run("Hi", "lead")).toMatchObject(saying("old"));
    write("a.mjs", greet("", `"newer"`));
    await config.reload();
    expect(await run("Hi", "lead")).toMatchObject(saying("newer"));
  });

  it("keeps a file's state when nothing was edited", async () => {
    const { config, run } = await project(`${DEMO}  tools: [./a.ts]`, { "a.ts": greet("let count = 0;", "++count") });
    await run();
    await config.reload();
    expect(await run()).toMatchObject(saying("2"));
  });

  it("refuses a rename that would take a tool out from under its approval rule", async () => {
    const { config, agent, write } = await project(`${DEMO}  tools: [./tools.ts]\n  approval: [refund]`);
    const built = await agent();
    write("tools.ts", TOOLS.replace('"refund"', '"pay_back"'));
    await expect(config.reload()).rejects.toThrow("guards nothing");
    expect([...toolsOf(built).keys()].sort()).toEqual(["look_up", "refund"]);
  });
});
