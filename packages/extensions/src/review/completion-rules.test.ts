import { type CompletionRule, defineAgent, externalTool, receipt, tool } from "@nonoka/core";
import { commandPassed, completionRule, pathsChanged, toolSucceeded } from "@nonoka/extensions";
import { byTurn, calls, crashTest, type ScriptedCall, scriptedModel } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { base, lastText, setUp } from "../../test/support.js";

/** Each call says in its arguments how it ends. */
function act({ throws, exitCode, workspace }) {
  if (throws) throw new Error("Broken.");
  return receipt({ result: "done", exitCode, workspace });
}

const mutating = { execution: { mutatesWorkspace: true }, description: "Act.", run: act };
const tools = [
  tool({ name: "run", description: "Act.", run: act }),
  tool({ name: "edit", ...mutating }),
  tool({ name: "shell", ...mutating }),
];
const attest = (changes = {}) => ({ root: "/repo", beforeDigest: "a", afterDigest: "b", ...changes });
const edit = (changes = {}): ScriptedCall => ["edit", { workspace: attest(changes) }];
const run = (exitCode?: number, command = "npm test"): ScriptedCall => ["run", { command, exitCode }];

async function isMet(rule: CompletionRule, ...batch: ScriptedCall[]) {
  const agent = defineAgent({ ...base, tools, completionContract: { rules: [rule], maxCorrections: 0 } });
  const hooks = { onToolStartIntercept: ({ args }) => (args.denied ? { deny: "No." } : undefined) };
  const result = await setUp([...batch.map((call) => calls(call)), "Done."], { hooks }).runner.runReact(agent, "Go");
  if (result.status !== "completed") expect(result.termination.reason).toBe("completion_contract_unmet");
  return result.status === "completed";
}

describe("commandPassed", () => {
  const rule = commandPassed({ tool: "run", args: { command: "npm test" } });

  it.each<[string, ScriptedCall[]]>([
    ["a pass after the last change", [run(1), edit(), run(0)]],
    ["a pass with no change at all", [run(0)]],
    ["a pass before another command fails", [run(0), run(1, "ls")]],
    ["a pass before a denied edit", [run(0), ["edit", { denied: true }]]],
    ["a pass before a denied run", [run(0), ["run", { command: "npm test", denied: true }]]],
    ["a pass before an edit with broken arguments", [run(0), ["edit", "{"]]],
    ["a pass before a call that attests no change", [run(0), edit({ afterDigest: "a" })]],
  ])("accepts %s", async (_, batch) => expect(await isMet(rule, ...batch)).toBe(true));

  it.each<[string, ScriptedCall[]]>([
    ["no run", []],
    ["a pass before an edit", [run(0), edit()]],
    ["a pass before an edit that attests nothing", [run(0), ["edit"]]],
    ["a pass before an edit that threw", [run(0), ["edit", { throws: true }]]],
    ["a pass before a change that is attested but not declared", [run(0), ["run", { workspace: attest() }]]],
    ["a pass before a failing run", [run(0), run(1)]],
    ["a pass before a run that threw", [run(0), ["run", { command: "npm test", throws: true }]]],
    ["a run with no exit code", [run()]],
    ["a command that only starts the same", [run(0, "npm test || true")]],
    ["the command through another tool", [["shell", { command: "npm test", exitCode: 0 }]]],
  ])("refuses %s", async (_, batch) => expect(await isMet(rule, ...batch)).toBe(false));

  it("does not hold a command's own changes against it", async () => {
    const test: ScriptedCall = ["shell", { command: "test", exitCode: 0, workspace: attest({ created: ["report"] }) }];
    const inShell = commandPassed({ tool: tools[2], args: { command: "test" } });
    expect(await isMet(inShell, test)).toBe(true);
    expect(await isMet(inShell, test, ["shell", { command: "rm x", exitCode: 0 }])).toBe(false);
  });

  it("picks the command by a RegExp, a function, or any exit code", async () => {
    const byPattern = commandPassed({ args: { command: /^npm (run )?test$/g } });
    expect([await isMet(byPattern, run(0)), await isMet(byPattern, run(0))]).toEqual([true, true]);
    expect(await isMet(byPattern, run(0, "ls"))).toBe(false);
    expect(await isMet(commandPassed({ args: ({ command }) => command === "ls" }), run(0, "ls"), run(1))).toBe(true);
    expect(await isMet(commandPassed(), run(0), run())).toBe(true);
    expect(await isMet(commandPassed(), run(0), run(2, "ls"))).toBe(false);
  });
});

describe("pathsChanged", () => {
  it.each([
    [{ modified: ["src/a.ts"] }, true],
    [{ created: ["./src/.config/a.ts"] }, true],
    [{ deleted: ["/repo/src/a.ts"] }, true],
    [{ root: "C:\\repo\\", modified: ["C:\\repo\\src\\a.ts"] }, true],
    [{ modified: ["src/../a.ts"] }, false],
    [{ modified: ["/repo-other/src/a.ts"] }, false],
    [{}, false],
  ])("takes %j as %s", async (changes, met) => {
    expect(await isMet(pathsChanged("src/**/*.ts"), edit(changes))).toBe(met);
  });

  it("needs each of its globs", async () => {
    const rule = pathsChanged(["src/**", "*.md"]);
    expect(await isMet(rule, edit({ modified: ["src/a"] }))).toBe(false);
    expect(await isMet(rule, edit({ modified: ["src/a"] }), edit({ created: ["NEWS.md"] }))).toBe(true);
  });

  it("does not count a file that came and went", async () => {
    expect(await isMet(pathsChanged(), edit({ created: ["a"] }), edit({ deleted: ["a"] }))).toBe(false);
    expect(await isMet(pathsChanged(), edit({ deleted: ["a"] }), edit({ created: ["a"] }))).toBe(true);
  });
});

it("counts a tool as successful only with no error and no bad exit code", async () => {
  expect(await isMet(toolSucceeded("run"), run(), run(1))).toBe(true);
  expect(await isMet(toolSucceeded("run"), run(1), ["run", { throws: true }], ["edit"])).toBe(false);
  expect(await isMet(toolSucceeded("run", { args: { command: "ls" } }), run(0))).toBe(false);
});

it("gives a predicate the calls and the answer", async () => {
  const rule = completionRule("two calls", (evidence, answer) => evidence.length === 2 && answer === "Done.");
  expect([await isMet(rule, run(0)), await isMet(rule, run(0), run(1))]).toEqual([false, true]);
});

it("tells the model what is missing", async () => {
  const rules = [pathsChanged("src/**"), commandPassed({ tool: "run", args: { command: "npm test" } })];
  const { runner, model } = setUp(["Done.", "Done."]);
  await runner.runReact(defineAgent({ ...base, tools, completionContract: { rules } }), "Go");
  expect(lastText(model.requests[1]).split("\n").slice(1)).toEqual([
    "- a file matching src/** has changed",
    '- a call of run with command "npm test" has exited with 0 after the last change to any file',
  ]);
});

it("takes a host's receipts as evidence, wherever the process dies", async () => {
  const hosted = [
    externalTool({ name: "edit", description: "Edit.", execution: { mutatesWorkspace: true } }),
    externalTool({ name: "run", description: "Run." }),
  ];
  const rules = [pathsChanged("src/*"), commandPassed({ tool: "run" })];
  const script = [calls(run(0)), calls(edit({ modified: ["src/a"] })), "Early.", calls(run(0)), "Done."];
  const { crashPoints } = await crashTest(() => ({
    agent: defineAgent({ ...base, tools: hosted, completionContract: { rules } }),
    providers: [scriptedModel(byTurn(script))],
    prompt: "Go",
    decide: ({ args }) => ({ type: "result", result: act(args) }),
    effects: () => [],
    verify: (result) => expect(result).toMatchObject({ status: "completed", data: "Done." }),
  }));
  expect(crashPoints).toBeGreaterThan(10);
});

it("refuses a rule that could not mean what was intended", () => {
  expect(() => pathsChanged([])).toThrow("takes a glob");
  expect(() => toolSucceeded(undefined as never)).toThrow("takes a tool");
  expect(() => commandPassed("npm test" as never)).toThrow("takes options");
  expect(() => commandPassed({ command: "npm test" } as never)).toThrow("takes options");
  expect(() => commandPassed({ args: /npm test/ as never })).toThrow("names arguments");
});
