import { textOf } from "@nonoka/core";
import { byTurn, calls, type ScriptedReply, scriptedModel } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { mistakeIn, project } from "../../test/project.js";

const AGENT = "agent:\n  model: scripted/x\n  tools: [./work.ts]\n";
const FILES = {
  "work.ts": `
    import { receipt, tool } from "@nonoka/core";
    import { z } from "zod";
    export const edit = tool({
      name: "edit", description: "", parameters: z.object({ path: z.string() }), execution: { mutatesWorkspace: true },
      run: ({ path }) => receipt({ result: "ok", workspace: { root: "/w", beforeDigest: "a", afterDigest: "b", modified: [path] } }),
    });
    export const run = tool({
      name: "run", description: "", parameters: z.object({ command: z.string(), code: z.number().default(0) }),
      run: ({ code }) => receipt({ result: "ran", exitCode: code }),
    });
    export const read = tool({
      name: "read", description: "", parameters: z.object({ n: z.number() }), execution: { readOnly: true },
      run: ({ n }) => ("word" + n + " ").repeat(300),
    });
    export const hang = tool({ name: "hang", description: "", execution: { readOnly: true },
      run: (_, { signal }) => new Promise((_, stop) => signal.addEventListener("abort", () => stop(signal.reason))) });`,
  "policy.ts": `
    import { tool } from "@nonoka/core";
    import { z } from "zod";
    export const saysSo = { description: "Say so.", isMet: (calls) => calls.length === 2 };
    export const judge = ({ answer }) => ({ passed: answer === "Good", feedback: "Again." });
    export const judgeTool = tool({ name: "judge", description: "", parameters: z.object({}).loose(), run: judge });
    export const keepTask = ({ note }) => ({ compact: ({ messages }) => [messages[0], { role: "user", source: "compaction", content: note }] });
    export const scope = ({ deps }) => deps.user;
    export const prompt = (deps) => "You serve " + deps.user;
    export const deps = { user: "ada" };`,
};

/** Runs the agent with these further lines, on a scripted model that gives these replies. */
async function runWith(lines: string, replies: ScriptedReply[], others = {}) {
  const { config, agent } = await project(AGENT + lines, FILES);
  const model = scriptedModel(byTurn(replies));
  const runner = await config.runner.build({ providers: [model] });
  const [built, deps] = [await agent(), await config.deps()];
  const result = await runner.runReact(built, "Go", { deps, ...others });
  const seen = model.requests.at(-1)?.messages.map(textOf).join("\n");
  return { result, seen, requests: model.requests, runner, agent: built };
}

const edit = (path: string) => calls("edit", { path });
const run = (command: string, code = 0) => calls("run", { command, code });
const reads = (count: number) => Array.from({ length: count }, (_, n) => calls("read", { n }));

describe("a completion contract", () => {
  const TESTS = `{ command_passed: run, args: { command: { matches: "^npm test" } } }`;

  it.each([
    ["{ tool_succeeded: edit }", [edit("a")], [run("ls")]],
    ["{ tool_succeeded: edit, args: { path: a } }", [edit("a")], [edit("b")]],
    ["{ tool_succeeded: run }", [run("ls")], [run("ls", 1)]],
    ['{ paths_changed: ["src/**", CHANGES] }', [edit("src/a"), edit("CHANGES")], [edit("src/a")]],
    ["{ command_passed: run }", [edit("a"), run("ls")], [run("ls"), edit("a")]],
    [TESTS, [run("npm test")], [run("ls")]],
    [TESTS, [run("npm test", 1), run("npm test")], [run("npm test"), run("npm test", 1)]],
    ["./policy.ts:saysSo", [edit("a"), edit("b")], [edit("a")]],
  ])("with the rule %s tells finished work from unfinished (%#)", async (rule, finished, unfinished) => {
    const contract = `  completion_contract: { max_corrections: 0, rules: [${rule}] }`;
    expect((await runWith(contract, [...finished, "Done"])).result).toMatchObject({ data: "Done" });
    expect((await runWith(contract, [...unfinished, "Done"])).result).toMatchObject({
      termination: { reason: "completion_contract_unmet" },
    });
  });

  it.each(["tool_succeeded: edit", "command_passed: run", "paths_changed: a"])(
    "gives the model the description of %s, max_corrections times",
    async (rule) => {
      const contract = `  completion_contract: { max_corrections: 1, rules: [{ ${rule}, description: Do the work. }] }`;
      const { seen, requests } = await runWith(contract, ["One", "Two", "Three"]);
      expect(seen).toContain("Do the work.");
      expect(requests).toHaveLength(2);
    },
  );

  it("that is advisory lets the answer through", async () => {
    const contract = "  completion_contract: { enforcement: advisory, max_corrections: 0, rules: [paths_changed: a] }";
    expect((await runWith(contract, ["Done"])).result).toMatchObject({ data: "Done" });
  });

  it.each([
    ["[]", /:4: .*rules: It is empty/],
    ["[{ command_passed: run, args: { comand: ls } }]", /:4: .*no argument "comand". Did you mean "command"/],
  ])("that is empty or can never be met is refused: %s", async (rules, message) => {
    expect(await mistakeIn(`${AGENT}  completion_contract: { rules: ${rules} }`, FILES)).toMatch(message);
  });
});

it.each(["judge", "judgeTool"])("a verifier and a reflection take the import %s, and their limits", async (name) => {
  const verifier = (repairs: number) => `  verifier: { evaluate: ./policy.ts:${name}, max_repairs: ${repairs} }`;
  expect((await runWith(verifier(1), ["Bad", "Good"])).result).toMatchObject({ data: "Good" });
  expect((await runWith(verifier(0), ["Bad", "Good"])).result.status).toBe("failed");

  const { result, runner, agent } = await runWith(`  reflection: { evaluate: ./policy.ts:${name} }`, ["Bad", "Good"]);
  expect(result).toMatchObject({ data: "Bad" });
  expect(await runner.runReflective(agent, "Go")).toMatchObject({ data: "Good", iterations: 2 });
});

it("a verifier may be an agent, which the approval rules of the one it judges bind", async () => {
  const { run } = await project(`
providers:
  scripted: { replies: [Done] }
  critic: { type: scripted, replies: [{ call: refund }] }
agents:
  agent: { model: scripted/x, verifier: { evaluate: "agent:critic" }, approval: [refund] }
  critic: { model: critic/x, tools: ./tools.ts }`);
  expect(await run()).toMatchObject({ pending: [{ agent: "critic", tool: "refund", kind: "approval" }] });
});

describe("context", () => {
  const SMALL = "  max_turns: 30\n  runtime_limits: { max_context_tokens: 3000 }\n";

  it("is summarised by the model that is named, with its instructions", async () => {
    const notes = `export default ({ system }) => "NOTES " + system.slice(-13);`;
    const { config, agent } = await project(
      `${AGENT}${SMALL}  context_strategy: { summarise: { model: cheap/x, instructions: Keep numbers. } }
providers: { cheap: { type: scripted, script: ./notes.ts } }`,
      { ...FILES, "notes.ts": notes },
    );
    const model = scriptedModel([...reads(10), "Done"]);
    await (await config.runner.build({ providers: [model] })).runReact(await agent(), "Go");
    expect(JSON.stringify(model.requests.at(-1)?.messages)).toContain("NOTES Keep numbers.");
  });

  it("is compacted by an imported strategy", async () => {
    const strategy = "  context_strategy: { import: ./policy.ts:keepTask, options: { note: All gone. } }";
    const { config, agent } = await project(AGENT + SMALL + strategy, FILES);
    const model = scriptedModel([...reads(10), "Done"]);
    await (await config.runner.build({ providers: [model] })).runReact(await agent(), "Go");
    expect(JSON.stringify(model.requests.at(-1)?.messages)).toContain("All gone.");
  });

  it("holds a shortened result, in which read_result reads on by page_bytes", async () => {
    const { config, agent } = await project(
      `${AGENT}  max_tool_result_bytes: 900\n  read_result: { page_bytes: 240 }`,
      FILES,
    );
    const model = scriptedModel(({ messages }) => {
      const [first, second] = messages.filter((message) => message.role === "tool");
      return second ? "Done" : first ? calls("read_result", { callId: first.callId }) : calls("read", { n: 1 });
    });
    await (await config.runner.build({ providers: [model] })).runReact(await agent(), "Go");
    const results = model.requests.at(-1)?.messages.filter(({ role }) => role === "tool") ?? [];
    const [shortened, page] = results.map((message) => textOf(message).split("word1").length - 1);
    expect(shortened).toBeLessThanOrEqual(150);
    expect(page).toBeGreaterThan(0);
    expect(page).toBeLessThanOrEqual(240 / "word1 ".length);
    expect(await mistakeIn(`${AGENT}  read_result: { page_bytes: 1 }`, FILES)).toMatch(/:4: .*at least 200/);
  });
});

describe("memory", () => {
  const remember = (text: string) => calls("remember", { text });

  it.each([
    ["{ scope: { import: ./policy.ts:scope } }\ndeps: ./policy.ts:deps", {}],
    ["true", { owner: "ada" }],
  ])("%s keeps each user's apart", async (memory, owner) => {
    const { runner, agent, requests } = await runWith(`  memory: ${memory}`, [remember("Likes tea"), "Ok"], owner);
    async function recalls(user: string) {
      const first = requests.length;
      await runner.runReact(agent, "Tea?", { deps: { user }, ...("owner" in owner && { owner: user }) });
      return JSON.stringify(requests[first]?.messages).includes("Likes tea");
    }
    expect([await recalls("bob"), await recalls("ada")]).toEqual([false, true]);
  });

  it.each([
    ["limit: 1", 1],
    ["limit: 2", 2],
    ["recall: false", 0],
  ])("with %s recalls %i", async (setting, count) => {
    const replies = [remember("Green tea"), remember("Black tea"), "Ok"];
    const { runner, agent, requests } = await runWith(`  memory: { scope: me, ${setting} }`, replies);
    const first = requests.length;
    await runner.runReact(agent, "tea");
    expect(JSON.stringify(requests[first]?.messages).match(/(Green|Black) tea/g) ?? []).toHaveLength(count);
  });

  it.each(["{ scope: me, tools: false }", "false\ndefaults: { memory: true }"])("%j adds no tools", async (memory) => {
    const { requests } = await runWith(`  memory: ${memory}`, ["Ok"]);
    expect(requests[0]?.tools.map(({ name }) => name).sort()).toEqual(["edit", "hang", "read", "run"]);
  });
});

describe("limits", () => {
  const same = Array.from({ length: 9 }, () => calls("read", { n: 1 }));

  it.each([
    ["max_turns: 2", reads(3), "max_turns"],
    ["max_steps: 2", reads(3), "max_steps"],
    ["runtime_limits: { max_total_tokens: 100 }", reads(3), "max_total_tokens"],
    [
      "runtime_limits: { max_cost_usd: 0.01 }\nrunner: { prices: { scripted/x: { input: 900, output: 900 } } }",
      reads(3),
      "max_cost",
    ],
    ["runtime_limits: { wall_timeout_ms: 50 }", [calls("hang")], "wall_timeout"],
    ["loop_detection: true", same, "loop_detected"],
    ["loop_detection: false", same, undefined],
    ["default_timeout_ms: 20\n  default_retry: { max_retries: 0 }", [calls("hang")], undefined],
  ])("%j decides how a run ends", async (line, replies, reason) => {
    const { result } = await runWith(`  ${line}`, [...replies, "Done"]);
    expect(result).toMatchObject(reason ? { termination: { reason } } : { data: "Done" });
  });
});

it("the model gets the temperature, max_tokens and a system prompt made from the deps", async () => {
  const lines =
    "  temperature: 0\n  max_tokens: 9\n  system_prompt: { import: ./policy.ts:prompt }\ndeps: ./policy.ts:deps";
  const { requests } = await runWith(lines, ["Hi"]);
  expect(requests).toMatchObject([{ system: "You serve ada", temperature: 0, maxTokens: 9 }]);
});

it.each([
  ["  memory: { scope: ./policy.ts:scope }", /:4: .*taken as text. Write \{ import/],
  ["  system_prompt: prompts/desk.md", /:4: .*taken as text. Write \{ file/],
  ["  output: { total: number }", /:4: .*must be a JSON Schema/],
  ["runner: { checkpoint: ./store.ts:create }", /:4: .*\{ import \}/],
  ['runner: { checkpoint: "127.0.0.1:6379" }', /:4: .*redis:\/\//],
  ["runner: { checkpoint: ~/sessions.db }", /:4: .*\$\{HOME\}/],
])("what would silently mean something else is refused: %s", async (line, message) => {
  expect(await mistakeIn(AGENT + line, FILES)).toMatch(message);
});
