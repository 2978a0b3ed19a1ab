// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the file's own variables
import { join } from "node:path";
import { inspect } from "node:util";
import { loadConfig } from "@nonoka/config";
import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { folderWith, mistakeIn, project } from "../../test/project.js";

const AGENT = "agent:\n  model: scripted/demo\n";

describe("finding and reading the file", () => {
  it.each(["nonoka.yaml", "nonoka.yml", "nonoka.json"])("finds %s above the working directory", async (name) => {
    const { folder } = folderWith({ [name]: '{\n\t"agent": { "name": "desk" }\n}', "a/b/file": "" });
    const cwd = vi.spyOn(process, "cwd").mockReturnValue(join(folder, "a/b"));
    const config = await loadConfig().finally(() => cwd.mockRestore());
    expect(config.path).toBe(join(folder, name));
    expect(Object.keys(config.agents)).toEqual(["desk"]);
  });

  it.each([
    [{}, "", /no nonoka\.yaml.*nonoka init/],
    [{ "nonoka.yaml": "# Nothing yet" }, "", /The file is empty/],
    [{ "nonoka.json": '// Desk\n{ "agent": {} }' }, "", /:1: This kind of comment/],
    [{}, "other.yaml", /other\.yaml does not exist/],
    [{ "nonoka.yaml": "", "nonoka.json": "{}" }, "", /Both .* exist/],
    [{ "nonoka.yaml": Buffer.from(`\uFEFF${AGENT}`, "utf16le") }, "", /Save it as UTF-8/],
    [{ "nonoka.yaml": "#".repeat(5 * 2 ** 20) }, "", /limit of 4 MB/],
  ])("refuses a file that is missing, ambiguous or unreadable (%#)", async (files, name, message) => {
    const loading = loadConfig(join(folderWith(files).folder, name));
    await expect(loading).rejects.toMatchObject({ code: "invalid_config", message: expect.stringMatching(message) });
  });

  it.each(["\r\n", "\r"])("reads a BOM, anchors, merge keys and lines that end in %j", async (ending) => {
    const yaml =
      "\uFEFFagents:\n  a: &base\n    system_prompt: |\n      One\n      Two\n  b:\n    <<: *base\n    max_turns: 3\n";
    const agent = await (await project(yaml.replaceAll("\n", ending))).agent("b");
    expect([agent.systemPrompt, agent.maxTurns]).toEqual(["One\nTwo\n", 3]);
  });

  it("takes keywords in any case, and sections with nothing left in them", async () => {
    const { run } = await project(
      `providers:\n  a: { type: " Scripted", replies: [Hi] }\nagent: { model: a/x }\nmcp:\nrunner:\n  # checkpoint: memory`,
    );
    expect(await run()).toMatchObject({ data: "Hi" });
  });

  it("refuses an alias bomb", async () => {
    const levels = Array.from({ length: 9 }, (_, n) => `k${n + 1}: &k${n + 1} [${`*k${n},`.repeat(9)}]`);
    expect(await mistakeIn(`k0: &k0 [x]\n${levels.join("\n")}`)).toMatch(/^nonoka\.yaml: .*too many aliases/);
  });
});

describe("a mistake gives its file, line and fix", () => {
  it.each([
    [`${AGENT}  max_trns: 3`, 'nonoka.yaml:3: agent.max_trns: This key is unknown. Did you mean "max_turns"?'],
    [`${AGENT}  systemPrompt: x`, /:3: .*Did you mean "system_prompt"/],
    [`${AGENT}  runtime_limits:\n    max_cost: 1`, /:4: .*Did you mean "max_cost_usd"/],
    [`${AGENT}  approval:\n    - tol: refund`, /:4: .*Did you mean "tool"/],
    [
      `${AGENT}  tools:\n    - { imprt: ./tools.ts }`,
      /:4: .*one of these keys: import, mcp, agent, workflow, external/,
    ],
    [`${AGENT}  zzz: 1`, /:3: .*Keys here: name, description, model/],
    [`${AGENT}  max_turns: many`, /:3: agent.max_turns: It must be a number/],
    [`${AGENT}  max_tokens: 0`, /:3: .*at least 1/],
    [`${AGENT}  max_tokens:`, /:3: .*has no value/],
    [`${AGENT}  max_turns:`, /:3: .*has no value/],
    [`${AGENT}  model: scripted/other`, /:3: This key appears twice/],
    [`${AGENT}  reflection: {}`, /:3: agent.reflection.evaluate: This key is required/],
    [`${AGENT}  completion_contract: {}`, /:3: .*rules: This key is required/],
    ["agent:\n\tmodel: a/b", /:2: Indent with spaces/],
    ["agent: &a\n  metadata: *a", /:2: This alias refers to itself/],
    ["agent: { model: ${MODEL} }", /:1: .*put quotes around a value with a variable/],
    ["agent:\n  model: gpt-5", /:2: .*"provider\/model"/],
    ["agent:\n  model: opnai/gpt-5", /:2: .*no provider "opnai". Did you mean "openai"/],
    ["providers:\n  local: { type: ollama }", /:2: .*For a compatible server, use openai/],
    ["providers:\n  openai:\n    baseURL: x", /:3: .*Did you mean "base_url"/],
    [`${AGENT}agents:\n  b: {}`, /:1: .*not both/],
    [
      `${AGENT}  tools:\n    - ./tools.ts:lookUp\n    - ./tools.ts:refnd`,
      /:5: .*no export "refnd". Did you mean "refund"/,
    ],
    [`${AGENT}  tools: [./nope.ts:a]`, /:3: .*nope.ts does not exist/],
    [`${AGENT}  tools: [refund]`, /:3: .*not a file or an installed package/],
    [`${AGENT}  tools: [mcp:files]`, /:3: .*no MCP server "files"/],
    [`${AGENT}  extensions: [./tools.ts:refund]`, /:3: .*must be an extension/],
    [`${AGENT}runner:\n  checkpoint: sqllite`, /:4: .*must be sqlite, memory/],
    [`${AGENT}runner:\n  checkpoint: mysql://db`, /:4: .*Other stores are written \{ import \}/],
    ["- a", /^nonoka.yaml: It must be a map/],
  ])("%j", async (yaml, message) => {
    expect(await mistakeIn(yaml)).toMatch(message);
  });
});

describe("variables", () => {
  it("fill text, numbers and switches, with defaults and an escape", async () => {
    const yaml = `${AGENT}  system_prompt: "\${A} \${EMPTY:-b} \${C:-\${A}} $\${D} $5"\n  max_turns: \${N}\n  loop_detection: \${ON:-false}`;
    const agent = await (await project(yaml, {}, { A: "a", EMPTY: "", N: "7" })).agent();
    expect(agent.systemPrompt).toBe("a b a ${D} $5");
    expect(agent).toMatchObject({ maxTurns: 7, loopDetection: false });
  });

  it("never change the structure, and are never expanded twice", async () => {
    const { folder } = folderWith({ "nonoka.yaml": `${AGENT}  system_prompt: \${TEXT}` });
    const pieces = fc.constantFrom("\n", "  max_turns: 1", '"', "'", "${TEXT}", "$&", "#", "{", "- ", "字");
    const property = fc.asyncProperty(fc.string({ unit: pieces }), async (TEXT) => {
      const agent = await (await loadConfig(folder, { env: { TEXT } })).agents.agent?.build();
      expect([agent?.systemPrompt, agent?.maxTurns]).toEqual([TEXT, 10]);
    });
    await fc.assert(property, { seed: 1, numRuns: 50 });
  });

  it.each([
    [`${AGENT}  system_prompt: Hi \${WHO}`, /:3: agent.system_prompt: The variable WHO is not set/],
    [`${AGENT}  max_turns: \${TURNS}`, /:3: .*TURNS is not set/],
    ["agent:\n  model: ${MODEL}", /:2: .*MODEL is not set/],
    [`${AGENT}runner:\n  checkpoint: \${STORE}`, /:4: .*STORE is not set/],
    [`${AGENT}runner:\n  hooks:\n    - { import: ./tools.ts:a, options: { url: "\${URL}" } }`, /:5: .*URL is not set/],
    [`${AGENT}  system_prompt: \${WHO-you}`, /:3: .*A variable is written/],
  ])("that are unset or malformed are named: %j", async (yaml, message) => {
    expect(await mistakeIn(yaml)).toMatch(message);
  });

  it("that are unset block only what needs them", async () => {
    const { config, run, agent } = await project(
      'providers:\n  far: { type: openai, api_key: "${FAR_KEY}" }\nagents:\n  near: { model: scripted/demo }\n  far: { model: far/x }',
    );
    expect((await run("Hi", "near")).status).toBe("completed");
    expect((await (await config.runner.build()).listSessions()).sessions).toHaveLength(1);
    await expect(agent("far")).rejects.toThrow(/:2: providers.far.api_key: The variable FAR_KEY is not set/);
  });

  it.each([
    `${AGENT}  max_turns: \${SECRET}`,
    `${AGENT}  tools: ["./\${SECRET}.ts"]`,
    `${AGENT}deps: { import: ./leak.ts:leak, options: { value: "\${SECRET}" } }`,
    `${AGENT}runner: { checkpoint: "redis://:\${SECRET}/@" }`,
    `${AGENT}runner: { checkpoint: "postgres://app:\${SECRET}/x@127.0.0.1:1/shop" }`,
    `${AGENT}runner: { checkpoint: "postgresql://app:hunter2hunter2@127.0.0.1:1/shop" }`,
    `${AGENT}queue: postgres://app@127.0.0.1:1/shop?password=hunter2hunter2`,
    "providers:\n  openai: { api_key: [hunter2hunter2] }",
    "providers:\n  openai: { api_key:hunter2hunter2 }",
    "providers:\n  openai:\n    api_key: *hunter2hunter2",
    "providers:\n  openai:\n    api_key: !hunter2hunter2",
    'providers:\n  openai:\n    api_key: "hunter2hunter2',
  ])("and other secrets stay out of errors: %j", async (yaml) => {
    const files = { "leak.ts": "export function leak({ value }) { throw new Error('bad ' + value) }" };
    const error = await project(yaml, files, { SECRET: "hunter2hunter2" })
      .then(({ config }) => config.check())
      .catch((thrown) => thrown);
    expect(error.code).toBe("invalid_config");
    expect(inspect(error)).not.toContain("hunter2");
  });
});
