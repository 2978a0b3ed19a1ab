import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { loadConfig } from "@nonoka/config";
import { addCase, loadEval } from "@nonoka/config/evals";
import { evaluate } from "@nonoka/evals";
import { describe, expect, it, onTestFinished } from "vitest";

const CONFIG = `providers: { scripted: { replies: [Yes.] } }
agent: { name: support, model: scripted/demo }
runner: { checkpoint: memory }
`;

async function project(files) {
  const folder = mkdtempSync(join(tmpdir(), "nonoka-evals-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const path = (name) => join(folder, name);
  for (const [name, text] of Object.entries({ "nonoka.yaml": CONFIG, ...files })) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), text);
  }
  const config = await loadConfig(path("nonoka.yaml"));
  onTestFinished(() => config.close());
  const load = (name = Object.keys(files)[0]) => loadEval(config, path(name));
  return { path, load, run: async (name) => evaluate({ runner: await config.runner.build(), ...(await load(name)) }) };
}

describe("an eval file", () => {
  it("takes its cases and scorers from files beside it", async () => {
    const { run } = await project({
      "evals/desk.eval.yaml": `
trials: 2
scorers: [contains, { import: "./scorers.ts:half", at_least: 0.5 }]
cases:
  - more.jsonl
  - id: 7
    prompt: Pay \${NOT_A_VARIABLE}
    history: [{ role: User, content: Hi }, { role: assistant, content: Hello }]
    expected: yes
    scorers: [{ exact: Yes. }, { calls: [], match: Strict }, { effects: {} }]
`,
      "evals/more.jsonl": `{"id":"a","prompt":"Hi","expected":"No"}`,
      "evals/scorers.ts": `export const half = () => ({ name: "half", score: 0.5 });`,
    });

    const report = await run();

    expect(report).toMatchObject({
      name: "desk",
      cases: [
        { id: "a", failed: 2 },
        { id: "7", passed: 2 },
      ],
    });
    expect(report.scorers.map(({ name }) => name)).toEqual(["contains", "half", "exact", "calls", "effects"]);
  });

  it("can be a module", async () => {
    const { run } = await project({
      "own.eval.ts": `import { answerContains } from "@nonoka/evals";
export default { cases: [{ id: "a", prompt: "Hi" }], scorers: [answerContains("yes")] };`,
    });

    expect(await run()).toMatchObject({ name: "own", agent: "support", status: "passed" });
  });

  const LINES = [`{"id":"a","prompt":"Hi","expected":"Yes."}`, `{"id":"b","prompt":"Hi","expected":"Yes."}`];

  it.each([
    ["cases.jsonl", `\uFEFF${LINES.join("\r\n")}\r\n\r\n`],
    ["cases.JSONL", ` ${LINES.join(" \n\n\uFEFF")}`],
    ["cases.json", `[${LINES}]`],
    ["cases.yaml", `\uFEFF- ${LINES.join("\r\n- ")}`],
  ])("gives the same cases as %s, saved as %j", async (name, text) => {
    expect(await (await project({ [name]: text })).run()).toMatchObject({ passed: 2, failed: 0 });
  });

  const good = "- { id: a, prompt: Hi, expected: x }\n";

  it.each([
    ["e.yaml", `${good}- id: b\n  promt: Hi`, `e.yaml:3: [1].promt: This key is unknown. Did you mean "prompt"?`],
    ["e.yaml", `${good}- prompt: Hi`, "e.yaml:2: [1].id: This key is required"],
    ["e.yaml", good + good, `e.yaml:2: [1].id: An earlier case also has the id "a"`],
    ["e.yaml", `${good}- { id: b, expected: x }`, `e.yaml:2: [1]: It needs a "prompt"`],
    ["e.yaml", `${good}- { id: b, prompt: Hi }`, "e.yaml:2: [1]: Nothing would check it"],
    ["e.yaml", `${good}- id: b\n  prompt: Hi\n  expected:`, "e.yaml:4: [1].expected: This key has no value"],
    ["e.yaml", `${good}- Hello`, "e.yaml:2: [1]: A case is a map"],
    ["e.yaml", `${good}- gone.jsonl`, /e\.yaml:2: \[1\]: .*gone\.jsonl does not exist/],
    ["e.yaml", "scorers: [exact]\ncases:\n- { id: b, prompt: Hi }", "e.yaml:3: cases[0]: A scorer compares the answer"],
    [
      "e.yaml",
      `scorers:\n- efects: {}\ncases:\n${good}`,
      `e.yaml:2: scorers[0]: There is no such scorer. Did you mean "effects"?`,
    ],
    ["e.yaml", `scorers:\n- contains: 64.00\ncases:\n${good}`, "e.yaml:2: scorers[0].contains[0]: It must be text"],
    ["e.yaml", `scorers:\n- contains:\ncases:\n${good}`, "e.yaml:2: scorers[0].contains: It is empty"],
    ["e.yaml", `scorers:\n- judge\ncases:\n${good}`, "e.yaml:2: scorers[0]: It needs a value"],
    ["e.yaml", `scorers:\n- ./none.ts:x\ncases:\n${good}`, /e\.yaml:2: scorers\[0\]: .*none\.ts does not exist/],
    [
      "e.yaml",
      `agent: suport\ncases:\n${good}`,
      `e.yaml:1: agent: There is no agent "suport". Did you mean "support"?`,
    ],
    ["e.jsonl", `${LINES[0]}\n\n{"id":"b",}`, "e.jsonl:3: This is not JSON"],
    ["e.jsonl", `${LINES[0]}\n{"id":"b","prompt":7}`, "e.jsonl:2: prompt: It must be text"],
    ["e.jsonl", `{"id":"a","prompt":"Hi","expected":12345678901234567891}`, "e.jsonl:1: An integer is so large"],
    ["e.jsonl", "\n", "e.jsonl: The file has no cases"],
  ])("names the line of mistake %#", async (name, text, message) => {
    await expect((await project({ [name]: text })).load()).rejects.toThrow(message);
  });
});

describe("adding a session's case", () => {
  const made = {
    agent: "support",
    case: {
      id: "ticket",
      prompt: "no: 007\n  yes",
      followUps: ["null"],
      tools: [{ tool: "pay", args: { id: "1" }, result: null }],
    },
    checks: { effects: { pay: 1 }, calls: [{ tool: "pay", args: {} }] },
  };

  it.each([
    ["new/e.yaml", undefined],
    ["new/e.jsonl", undefined],
    ["e.yaml", "# Keep me.\r\ncases:\r\n  - { id: a, prompt: Hi, expected: x }\r\n"],
    ["e.yaml", "- { id: a, prompt: Hi, expected: x } # Keep me."],
    ["e.jsonl", `{"id":"a","prompt":"Keep me.","expected":"x"}`],
  ])("to %s with %j keeps what is there, and reads back the same", async (name, old) => {
    const { path, load } = await project(old ? { [name]: old } : {});

    await addCase(path(name), made);

    const { cases } = await load(name);
    expect(cases).toHaveLength(old ? 2 : 1);
    expect(cases.at(-1)).toMatchObject(made.case);
    expect(readFileSync(path(name), "utf8").includes("Keep me.")).toBe(Boolean(old));
  });

  it.each([
    ["- { id: ticket, prompt: Hi, expected: x }", `already has a case "ticket"`],
    ["agent: other\ncases: [{ id: a, prompt: Hi, expected: x }]", `is for agent "other"`],
    ["cases: [", "e.yaml:1"],
  ])("leaves %j as it is", async (old, message) => {
    const { path } = await project({ "e.yaml": old });

    await expect(addCase(path("e.yaml"), made)).rejects.toThrow(message);
    expect(readFileSync(path("e.yaml"), "utf8")).toBe(old);
  });
});
