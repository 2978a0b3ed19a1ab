import { existsSync } from "node:fs";
import { describe, expect, it, vi } from "vitest";
import { capable, chatServer } from "../../test/chat-server.js";
import { BIN, fixtureProject } from "../../test/cli.js";

const KEY = "plain-words-of-a-key";
const ALL = (status: string) => Array(5).fill(status);
const NOT_TRIED = Array(4).fill("not_tried");

/** A project whose provider `local` is a loopback server. */
async function setUp(decide?: Parameters<typeof chatServer>[0], { provider = {}, agent = {}, ...rest } = {}) {
  const server = await chatServer(decide);
  const project = fixtureProject();
  const local = { type: "openai", api: "chat", base_url: server.url, api_key: KEY, ...provider };
  const agents = { desk: { model: "local/m", ...agent } };
  project.write("nonoka.yaml", JSON.stringify({ providers: { local }, agents, ...rest }));
  async function check(...args: string[]) {
    const { code, stdout } = await project.run("check", "--live", "--yes", "--json", ...args);
    const report = JSON.parse(stdout);
    const { probes } = report.models[0];
    return { code, report, probes, statuses: probes.map(({ status }) => status) };
  }
  return { ...project, server, check };
}

const PRICED = { runner: { prices: { "local/m": { input: 3, output: 15 } } } };

describe("nonoka check --live", () => {
  it("says what it may spend, what worked and what it spent, and leaves the project's tools and store alone", async () => {
    const agent = { temperature: 0.3, system_prompt: "A secret prompt.", tools: ["./tools.ts:refund"] };
    const { run, server, path } = await setUp(undefined, { agent, ...PRICED });

    const { code, stdout, stderr } = await run("check", "--live", "--yes");

    expect(code, stdout + stderr).toBe(0);
    expect(stderr).toContain("local/m (desk): 30 requests · tokens 40,000 in, 20,000 out · $0.54\n");
    expect(stdout.match(/^ {2}✓ .* Worked\.$/gm)).toHaveLength(5);
    expect(stdout).toContain("Spent: 7 requests · 7 model calls · tokens 700 in, 70 out · cost $0.003");
    expect(server.bodies).toMatchObject(Array(7).fill({ model: "m", temperature: 0.3, max_tokens: 2000 }));
    expect(JSON.stringify(server.bodies)).not.toMatch(/refund|secret prompt/);
    expect(existsSync(path(".nonoka/sessions.db"))).toBe(false);
  });

  it("checks, with one agent, those that it can hand off to", async () => {
    const agents = {
      desk: { model: "local/m", handoffs: ["faq"] },
      faq: { model: "local/n" },
      other: { model: "local/o" },
    };
    const { check } = await setUp(undefined, { agents });

    expect((await check("--agent", "desk")).report.models).toMatchObject([
      { model: "local/m", agents: ["desk"] },
      { model: "local/n", agents: ["faq"] },
    ]);
  });

  it("sends no field that is known to multiply the cost, and names the others before it asks", async () => {
    const provider = { extra_body: { n: 8, web_search_options: {}, max_tokens: 90_000, top_k: 5, gone: 1 } };
    const local = {
      best_of: 4,
      n_predict: -1,
      plugins: [{ id: "web" }],
      service_tier: "priority",
      seed: 1,
      gone: null,
    };
    const { run, server } = await setUp(undefined, { provider, agent: { provider_options: { local } } });

    const { stderr } = await run("check", "--live", "--yes");

    expect(stderr).toContain("can make it cost more: top_k, seed\n");
    const { model, messages, stream, stream_options, ...rest } = server.bodies[0];
    expect(rest).toEqual({ max_tokens: 2000, top_k: 5, seed: 1 });
  });

  it("stops at a mistake in the config, and counts no request", async () => {
    const { check, server } = await setUp(undefined, { agent: { provider_options: { local: { model: "other" } } } });
    const { code, report, probes, statuses } = await check();
    expect([code, statuses, server.bodies]).toEqual([1, ALL("not_tried"), []]);
    expect(probes.map(({ error }) => error).filter(Boolean)).toEqual([expect.stringContaining('sets "model" itself')]);
    expect(report.models[0]).toMatchObject({ requests: 0, usage: { modelCalls: 0 } });
  });

  it("gives no advice of a probe's own for an error that the first probe met", async () => {
    const { check } = await setUp((_, count) => ({ status: 400, message: `Unknown region (req_${count}).` }));
    const { probes } = await check();
    expect(probes.slice(1)).toMatchObject(Array(4).fill({ advice: expect.stringContaining("first probe") }));
  });

  it("does not blame a key that has worked for a 403", async () => {
    const { check } = await setUp((body) => /image_url/.test(JSON.stringify(body)) && { status: 403, message: "No." });
    const { probes, statuses } = await check();
    expect(statuses).toEqual(["passed", "passed", "passed", "refused", "passed"]);
    expect(probes[3]).toMatchObject({
      summary: "The server refused the request.",
      advice: expect.stringContaining("images"),
    });
  });

  it("takes a number whose digits are grouped", async () => {
    const { check } = await setUp(({ messages }) => {
      const { role, content } = messages.at(-1);
      return role === "tool" && { text: Number(/\d{6}/.exec(content)?.[0]).toLocaleString("en-US") };
    });
    expect((await check()).statuses).toEqual(ALL("passed"));
  });

  it.each([
    ["hooks", `{ onToolStartIntercept: () => ({ deny: "Not listed." }) }`],
    ["middleware", `{ tool() { throw new Error("Not listed."); } }`],
  ])("does not blame the model when the config's %s block the tool", async (key, source) => {
    const { check, write } = await setUp(undefined, { runner: { [key]: ["./guard.ts:guard"] } });
    write("guard.ts", `export const guard = ${source};`);
    const blocked = { status: "not_tried", summary: expect.stringContaining("blocked its tool") };
    expect((await check()).probes.slice(1, 4)).toMatchObject([blocked, blocked, { status: "passed" }]);
  });

  it.each([KEY, { import: "./key.ts:key" }])("hides the key %j in a reply, even where that is cut", async (api_key) => {
    const text = `${KEY} ${"x".repeat(260)} ${KEY} and so on`;
    const { check, write } = await setUp(() => ({ text }), { provider: { api_key } });
    write("key.ts", `export const key = () => "${KEY}";`);
    const { report, probes } = await check();
    expect(probes[0].answer).toMatch(/^\[redacted\] x/);
    expect(JSON.stringify(report)).not.toContain("plain-");
  });

  it("sends nothing with no terminal and no --yes, even if a yes is piped in", async () => {
    const { pipe, server } = await setUp();
    const { code, stderr } = await pipe("yes\n", "check", "--live");
    expect([code, server.bodies]).toEqual([2, []]);
    expect(stderr).toMatch(/price unknown\n.*Nothing was sent.*--yes/);
  });

  it.each([
    ["y", 0, 7],
    ["", 130, 0],
  ])("asks in a terminal, and takes the answer %j", async (answer, exitCode, requests) => {
    const { shell, server } = await setUp();
    const { code, stdout } = await shell(`echo ${answer} | script -qec "node ${BIN} check --live" /dev/null`);
    expect([code, server.bodies.length], stdout).toEqual([exitCode, requests]);
    expect(stdout).toContain("Send them? [y/N]");
  });

  it("checks fallbacks, and a model once for all agents that ask it in the same way", async () => {
    const agents = { a: { model: ["local/m", "local/spare"] }, b: { model: "local/m" } };
    const { check } = await setUp(({ model }) => model === "spare" && { status: 404, message: "No such model." }, {
      agents,
    });

    const { code, report } = await check();
    expect([code, report.ok]).toEqual([1, false]);
    expect(report.models).toMatchObject([
      { model: "local/m", agents: ["a", "b"], requests: 7, usage: { inputTokens: 700 } },
      { model: "local/spare", agents: ["a"], requests: 1, limits: { costUsd: null } },
    ]);
    expect(await check("--agent", "b")).toMatchObject({ code: 0, statuses: ALL("passed") });
  });

  it("stops at a refused key, and shows the server's words as text and without the key", async () => {
    const message = `Bad key ${KEY} \u202e\u001b[2J\n  ✓ image Worked.`;
    const { run, server } = await setUp(() => ({ status: 401, message }));

    const { code, stdout, stderr } = await run("check", "--live", "--yes");

    expect([code, server.bodies.length]).toEqual([1, 1]);
    expect(stdout).toMatch(/✗ stream +The server refused the key\.\n +Error: +HTTP 401: Bad key .*\n +Try: .*api_key/);
    expect(stdout).toContain("1 failed, 4 not tried");
    for (const unwanted of [KEY, "\u001b", "\u202e", "\n  ✓"]) expect(stdout + stderr).not.toContain(unwanted);
  });

  it("stops at a server that cannot be reached", async () => {
    const { check, server } = await setUp();
    await server.close();
    const { code, statuses, probes } = await check();
    expect([code, statuses]).toEqual([1, ["no_answer", ...NOT_TRIED]]);
    expect(probes[0].error).toContain("ECONNREFUSED");
  });

  it("tells a refusal from a model that did not do as it was asked", async () => {
    const { check } = await setUp(({ tools, messages }) => {
      if (JSON.stringify(messages).includes("image_url")) return { status: 400, message: "Text only, please." };
      if (JSON.stringify(messages).includes("Ada")) return { text: "She is", finish: "length" };
      return tools && { text: "I would rather not." };
    });

    const { code, probes } = await check();

    expect(code).toBe(1);
    expect(probes).toMatchObject([
      { status: "passed" },
      { status: "wrong_answer", answer: "I would rather not.", summary: expect.stringContaining("no valid call") },
      { status: "wrong_answer" },
      { status: "refused", error: "HTTP 400: Text only, please.", advice: expect.stringContaining("images: false") },
      { status: "wrong_answer", advice: expect.stringContaining("--max-tokens") },
    ]);
  });

  it("gives no plain pass to a probe that worked only without a parameter", async () => {
    const refusal = { status: 400, message: "temperature is not supported." };
    const { check } = await setUp((body) => "temperature" in body && refusal, { agent: { temperature: 0 } });
    const { code, statuses, probes } = await check();
    expect([code, statuses]).toEqual([0, ALL("passed_with_changes")]);
    expect(probes[4].changes).toEqual([expect.stringContaining(refusal.message)]);
  });

  it("blames the server for a tool or a result that the runtime had to leave out", async () => {
    const { check } = await setUp(({ tools, messages }) => {
      if (tools?.[0].function.name === "read_label") return { status: 400, message: "tools[0] is not valid." };
      return JSON.stringify(messages).includes("scales are broken") && { status: 400, message: "Filtered." };
    });
    const { probes } = await check();
    expect(probes.slice(1, 3)).toMatchObject([
      { status: "refused", error: "HTTP 400: tools[0] is not valid." },
      { status: "refused", error: "HTTP 400: Filtered." },
    ]);
  });

  it("skips the image for a provider that takes none, and notes an answer that was not streamed", async () => {
    const provider = { capabilities: { images: false } };
    const { check, server } = await setUp((body, count) => count === 1 && { ...capable(body), isWhole: true }, {
      provider,
    });
    const { code, statuses } = await check();
    expect([code, statuses]).toEqual([0, ["passed_with_changes", "passed", "passed", "skipped", "passed"]]);
    expect(server.bodies).toHaveLength(6);
  });

  it("stays within the tokens that it announced, with a model that never stops calling", async () => {
    const { check } = await setUp(() => ({ call: "read_label", args: { box: "large" }, outputTokens: 50 }));
    const { report, probes } = await check("--max-tokens", "50");
    expect(report.models[0]).toMatchObject({ limits: { outputTokens: 500 }, usage: { outputTokens: 500 } });
    expect(probes.slice(3)).toMatchObject([
      { status: "not_tried", summary: expect.stringContaining("limit on tokens") },
      { status: "not_tried" },
    ]);
  });

  it("sends no more to a server that ignores the limit on a reply", async () => {
    const { check, server } = await setUp((body) => ({ ...capable(body), outputTokens: 2001 }));
    const { code, probes } = await check();
    expect([code, server.bodies.length]).toEqual([1, 1]);
    expect(probes[1].summary).toContain("the limit of 2000 does not hold");
  });

  it("reports what it has spent when it is cancelled", async () => {
    const { start, server } = await setUp((_, count) => count === 2 && "hang");
    const { child, ended } = start("check", "--live", "--yes");
    await vi.waitFor(() => expect(server.bodies).toHaveLength(2), { timeout: 50_000 });
    child.kill("SIGINT");
    expect(await ended).toMatchObject({ code: 130, stdout: expect.stringContaining("Spent: 2 requests") });
  });
});
