import { toolsOf } from "@nonoka/core/internal";
import { byTurn, calls, scriptedModel } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { mistakeIn, project } from "../../test/project.js";

const scripted = (replies: string) => `providers:\n  scripted: { replies: ${replies} }\n`;
const AGENT = "agent:\n  model: scripted/x\n";

describe("agents", () => {
  it("take every setting, over the defaults, and are built once", async () => {
    const { agent } = await project(
      `
defaults: { model: [scripted/a, scripted/b], max_turns: 4, runtime_limits: { max_total_tokens: 9 } }
agents:
  desk:
    description: Helps.
    system_prompt: { file: ./prompt.md }
    max_turns: null
    max_steps: 6
    max_concurrency: 2
    max_output_repairs: 0
    max_tool_result_bytes: 500
    temperature: 0.5
    max_tokens: 99
    default_retry: { max_retries: 1, initial_delay_ms: 2 }
    default_timeout_ms: 30
    runtime_limits: { wall_timeout_ms: 1000 }
    loop_detection: false
    context_strategy: summarise
    read_result: true
    metadata: { team_name: x }
    tags: [a]
`,
      { "prompt.md": "Be brief." },
    );
    const desk = await agent("desk");
    expect(desk).toMatchObject({
      name: "desk",
      description: "Helps.",
      models: ["scripted/a", "scripted/b"],
      maxTurns: null,
      maxSteps: 6,
      maxConcurrency: 2,
      maxOutputRepairs: 0,
      maxToolResultBytes: 500,
      temperature: 0.5,
      maxTokens: 99,
      defaultRetry: { maxRetries: 1, initialDelayMs: 2 },
      defaultTimeoutMs: 30,
      runtimeLimits: { maxTotalTokens: 9, wallTimeoutMs: 1000 },
      loopDetection: false,
      contextStrategy: { compact: expect.any(Function) },
      metadata: { team_name: "x" },
      tags: ["a"],
    });
    expect(desk.systemPrompt).toBe("Be brief.");
    expect([...toolsOf(desk).keys()]).toEqual(["read_result"]);
    expect(await agent("desk")).toBe(desk);
  });

  it.each([
    ["./out.ts:Answer", { n: 2 }],
    ["{ import: ./out.ts:Answer }", { n: 2 }],
    ["{ type: object, properties: { n: { type: number } }, required: [n] }", { n: 1 }],
  ])("check their answer against output: %s", async (output, data) => {
    const out = `import { z } from "zod"; export const Answer = z.object({ n: z.number().transform((n) => n * 2) });`;
    const { run } = await project(`${scripted(`['{}', '{"n":1}']`)}${AGENT}  output: ${output}`, { "out.ts": out });
    expect(await run()).toMatchObject({ data });
  });

  it("pause for an external tool", async () => {
    const tools = "  tools: [{ external: edit, description: Edit., execution: { mutates_workspace: true } }]";
    const { run } = await project(`${scripted("[{ call: edit }]")}${AGENT}${tools}`);
    expect(await run()).toMatchObject({ pending: [{ kind: "external", tool: "edit" }] });
  });

  it("give an extension's factory its options", async () => {
    const sign = `export default ({ by_whom }) => ({ name: "sign", afterRun: ({ answer }) => ({ replacementContent: answer + by_whom }) });`;
    const extensions = "  extensions: [{ import: ./sign.ts, options: { by_whom: ' -Ada' } }]";
    const { run } = await project(`${scripted("[Hi]")}${AGENT}${extensions}`, { "sign.ts": sign });
    expect(await run()).toMatchObject({ data: "Hi -Ada" });
  });

  it("are held to a completion contract", async () => {
    const yaml = (tool: string) =>
      `${AGENT}  tools: ./tools.ts\n  completion_contract:\n    rules: [{ tool_succeeded: ${tool}, args: { currency: { matches: ^E } } }]`;
    const replies = (currency: string) => scripted(`[Early, { call: refund, args: { currency: ${currency} } }, Done]`);
    expect(await (await project(replies("EUR") + yaml("refund"))).run()).toMatchObject({ data: "Done" });
    expect(await (await project(replies("USD") + yaml("refund"))).run()).toMatchObject({
      termination: { reason: "completion_contract_unmet" },
    });
    expect(await mistakeIn(yaml("refnd"))).toMatch(/:5: .*Did you mean "refund"/);
  });

  it("are sent back by an imported verifier", async () => {
    const judge = `export const judge = ({ answer }) => ({ passed: answer === "Good", feedback: "Again." });`;
    const { run } = await project(`${scripted("[Bad, Good]")}${AGENT}  verifier: { evaluate: ./judge.ts:judge }`, {
      "judge.ts": judge,
    });
    expect(await run()).toMatchObject({ data: "Good" });
  });

  it("reflect with another agent as the evaluator", async () => {
    const { config, agent } = await project(`
providers:
  critic: { type: scripted, replies: ['{"passed": false, "feedback": "No."}'] }
  scripted: { replies: [One, Two, Three] }
agents:
  writer: { model: scripted/x, reflection: { evaluate: "agent:critic", max_iterations: 2 } }
  critic: { model: critic/x }`);
    const result = await (await config.runner.build()).runReflective(await agent("writer"), "Write");
    expect(result).toMatchObject({ status: "failed", iterations: 2, best: { answer: "Two", feedback: "No." } });
  });

  it("load skills, eager and lazy", async () => {
    const skill = (name: string) => `---\nname: ${name}\ndescription: About ${name}.\n---\nGuidance for ${name}.`;
    const files = { "s/eager/SKILL.md": skill("eager"), "t/lazy/SKILL.md": skill("lazy") };
    const { config, agent } = await project(`${AGENT}  skills: [./s, { path: ./t, lazy: true }]`, files);
    expect((await config.check()).agents).toEqual([
      { name: "agent", models: ["scripted/x"], tools: ["load_skill"], handoffs: [], skills: ["eager", "lazy"] },
    ]);
    expect(String((await agent()).systemPrompt).match(/Guidance for \w+/g)).toEqual(["Guidance for eager"]);
    expect(await mistakeIn(`${AGENT}  skills: [./s]`, { "s/bad/SKILL.md": "No front matter" })).toMatch(
      /:3: .*SKILL.md/s,
    );
  });

  it("go on without a broken skill, with a warning", async () => {
    const files = { "s/bad/SKILL.md": "No front matter", "s/.curated/good/SKILL.md": "---\ndescription: Good.\n---" };
    const { config } = await project(`${AGENT}  skills: [./s]`, files);
    expect(await config.check()).toMatchObject({
      agents: [{ skills: ["good"] }],
      warnings: [expect.stringMatching(/:3: .*bad.SKILL.md: It must start with front matter/)],
    });
  });

  it("remember across sessions", async () => {
    const { config, agent, run } = await project(
      `${scripted("[{ call: remember, args: { text: Likes green tea } }, Noted]")}${AGENT}  memory: { scope: me }`,
    );
    await run();
    const model = scriptedModel(["Green"]);
    await (await config.runner.build({ providers: [model] })).runReact(await agent(), "Which tea?");
    expect(JSON.stringify(model.requests[0]?.messages)).toContain("Likes green tea");
  });
});

describe("sub-agents", () => {
  it("are tools, read-only if theirs are, and bound by the root's rules", async () => {
    const { agent, run } = await project(`
providers:
  scripted: { replies: [{ call: clerk, args: { task: Pay } }] }
  clerk: { type: scripted, replies: [{ call: refund }] }
agents:
  lead: { model: scripted/x, tools: ["agent:clerk", { agent: reader, name: ask }], approval: [refund] }
  clerk: { model: clerk/x, tools: ./tools.ts:refund }
  reader: { model: clerk/x, tools: ./tools.ts:lookUp }`);
    const tools = toolsOf(await agent("lead"));
    expect([tools.get("clerk")?.execution.readOnly, tools.get("ask")?.execution.readOnly]).toEqual([false, true]);
    expect(await run("Go", "lead")).toMatchObject({ pending: [{ agent: "clerk", tool: "refund", kind: "approval" }] });
  });

  it("may not form a cycle, or be misspelt", async () => {
    const cycle = "agents:\n  a: { tools: [agent:b] }\n  b: { reflection: { evaluate: agent:a } }";
    expect(await mistakeIn(cycle)).toMatch(/:3: .*cycle: a → b → a/);
    expect(await mistakeIn("agents:\n  a: { tools: [agent:clrk] }\n  clerk: {}")).toMatch(/:2: .*Did you mean "clerk"/);
  });
});

describe("approval rules", () => {
  const files = {
    "gate.ts":
      "export const big = ({ cents }) => { if (cents === 0) throw new Error(); if (cents) return cents > 50 };",
  };

  it.each([
    ["{ cents: { gt: 50 } }", { cents: 51 }, "paused"],
    ["{ cents: { gt: 50 } }", { cents: 50 }, "completed"],
    ["{ cents: { gt: 50 } }", { cents: "1" }, "paused"],
    ["{ cents: { gt: 50 } }", {}, "paused"],
    ["{ cents: { gte: 5, lt: 9 } }", { cents: 5 }, "paused"],
    ["{ cents: { gte: 5, lt: 9 } }", { cents: 9 }, "completed"],
    ["{ cents.net: { lte: 5 } }", { cents: { net: 6 } }, "completed"],
    ["{ cents: 5, currency: [EUR, GBP] }", { cents: 5, currency: "GBP" }, "paused"],
    ["{ cents: 5, currency: [EUR, GBP] }", { cents: 5, currency: "USD" }, "completed"],
    ["{ currency: { not_in: [USD] } }", { currency: "USD" }, "completed"],
    ["{ currency: { ne: USD, matches: ^E } }", { currency: "EUR" }, "paused"],
    ["{ currency: { matches: ^E } }", { currency: "USD" }, "completed"],
    ["./gate.ts:big", { cents: 51 }, "paused"],
    ["./gate.ts:big", { cents: 5 }, "completed"],
    ["./gate.ts:big", { cents: 0 }, "paused"],
    ["./gate.ts:big", {}, "paused"],
  ])("when %s, a call with %j is %s", async (when, args, status) => {
    const { config, agent } = await project(
      `${AGENT}  tools: ./tools.ts\n  approval: [{ tool: "ref*", when: ${when} }]`,
      files,
    );
    const runner = await config.runner.build({ providers: [scriptedModel(byTurn([calls("refund", args), "Done"]))] });
    expect((await runner.runReact(await agent(), "Go")).status).toBe(status);
  });

  it("under defaults stay when an agent adds its own, and need only fit some agent", async () => {
    const { config, agent } = await project(
      "defaults: { approval: [refund] }\nagents:\n  a: { tools: ./tools.ts, approval: [look_up] }\n  b: {}",
    );
    await config.check();
    expect((await agent("a")).approval).toEqual([{ tool: "refund" }, { tool: "look_up" }]);
  });

  it.each([
    ["  approval: [refnud]", /:4: .*guards nothing. Did you mean "refund"/],
    ["defaults: { approval: [pay_*] }", /:4: .*guards nothing/],
    ["  approval: [{ tool: refund, when: { cent: 1 } }]", /:4: .*no argument "cent". Did you mean "cents"/],
    ["  approval: [{ tool: refund, when: cents > 5 }]", /:4: .*\{ cents: \{ gt: 5000 \} \}/],
  ])("are refused if they cannot apply: %s", async (rule, message) => {
    expect(await mistakeIn(`${AGENT}  tools: ./tools.ts\n${rule}`)).toMatch(message);
  });

  describe("on typed arguments", () => {
    const pay = `import { tool } from "@nonoka/core"; import { z } from "zod";
      export const pay = tool({ name: "pay", description: "", run: () => "paid", parameters: z.object({
        cents: z.number(), force: z.boolean(), note: z.string(), to: z.object({ currency: z.enum(["EUR", "USD"]).nullable() }) }) });`;
    const args = { cents: 5, force: true, note: "*", to: { currency: "EUR" } };
    const yaml = (when: string) =>
      `${AGENT}  tools: ./pay.ts\n  approval: [{ tool: pay, when: ${when}, reason: Look. }]\n${scripted(`[{ call: pay, args: ${JSON.stringify(args)} }]`)}`;

    it("pause, with their reason", async () => {
      const when = `{ cents: "5", force: true, note: { eq: "*" }, to.currency: [EUR] }`;
      const { run } = await project(yaml(when), { "pay.ts": pay });
      expect(await run()).toMatchObject({ pending: [{ tool: "pay", reason: "Look." }] });
    });

    it.each([
      ['{ cents: "> 5000" }', /\{ gt: 5000 \}/],
      ['{ cents: "5,000" }', /never "5,000".*a number/],
      ["{ cents: { gt: 50, lt: 10 } }", /two rules/],
      ["{ force: yes }", /never "yes".*true, false/],
      ["{ to.currency: [USD, eur] }", /never "eur".*Did you mean "EUR"/],
      ["{ to.currency: { in: [] } }", /It is empty/],
      ["{ note: /etc/* }", /matches/],
      ['{ note: { matches: "/^rm/" } }', /no slashes/],
    ])("are refused if they would let every call through: %s", async (when, message) => {
      const mistake = await mistakeIn(yaml(when), { "pay.ts": pay });
      expect(mistake).toMatch(/^nonoka.yaml:4: /);
      expect(mistake).toMatch(message);
    });
  });
});
