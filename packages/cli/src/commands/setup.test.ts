import { spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { describe, expect, it, vi } from "vitest";
import { BIN, emptyProject, fixtureProject, isAlive } from "../../test/cli.js";

const STACK_FRAME = /^\W+at .*:\d+:\d+/m;

describe("nonoka init", () => {
  it("writes a project that answers, pauses and resumes with no key and no install", async () => {
    const { run, shell, json } = emptyProject();
    const { stderr } = await run("init", "my shop");
    const [ask = "", plan = ""] = stderr.match(/^ {2}[^#\n]* run .*/gm) ?? [];

    expect(stderr).toContain("model: openai/gpt-5");
    expect(await shell(ask)).toMatchObject({ code: 0, stdout: expect.stringMatching(/teapot.*scripted model/s) });
    const paused = await shell(plan);
    expect(paused.code).toBe(3);
    expect((await shell(String(/.* --approve .*/.exec(paused.stderr)))).stdout).toContain("refund 6400 cents");
    expect((await json("check", "-c", "my shop")).agents).toEqual([
      { name: "support", models: ["scripted/demo"], tools: ["find_order", "refund_order"], skills: [], handoffs: [] },
    ]);
  });

  it("writes nothing if a file is in the way", async () => {
    const { run, write, read, folder } = emptyProject();
    write("tools.ts", "mine");

    expect((await run("init")).code).toBe(2);
    expect(read("tools.ts")).toBe("mine");
    expect(readdirSync(folder)).toEqual(["tools.ts"]);
  });
});

describe("a mistake in the config", () => {
  it.each([
    ["a misspelt key", "  model: scripted/demo\n  max_turn: 3", /nonoka.yaml:3.*max_turns/s],
    ["a missing export", "  model: scripted/demo\n  tools: [./tools.ts:refnd]", /nonoka.yaml:3.*refund/s],
    ["an unset variable", `  model: \${NO_SUCH_MODEL}`, /nonoka.yaml:2.*NO_SUCH_MODEL/s],
    ["an unknown provider", "  model: opnai/gpt-5", /nonoka.yaml:2.*openai/s],
    ["a missing API key", "  model: openai/gpt-5", /nonoka.yaml:2.*OPENAI_API_KEY/s],
    ["broken YAML", "  model: [", /nonoka.yaml:\d/],
  ])("gives one message and exit code 2 for %s", async (_, lines, message) => {
    const { run, json, write } = fixtureProject();
    write("nonoka.yaml", `agent:\n${lines}\n`);

    const { code, stdout, stderr } = await run("check");

    expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
    expect(stderr).toMatch(message);
    expect(stderr.match(/^error: /gm)).toHaveLength(1);
    expect(stderr).not.toMatch(STACK_FRAME);
    expect(await json("run", "Hi")).toEqual({
      error: { code: "invalid_config", message: expect.stringMatching(message) },
    });
  });
});

describe("a mistake on the command line", () => {
  it("exits with 2, and is JSON when that is asked for", async () => {
    const { run, json } = fixtureProject();

    expect(await run("resum", "s")).toMatchObject({ code: 2, stderr: expect.stringContaining("Did you mean resume?") });
    expect(await run("run")).toMatchObject({ code: 2, stderr: expect.stringContaining("no prompt") });
    expect((await json("run", "--nope")).error.code).toBe("invalid_argument");
    expect((await json("resume", "nope")).error.code).toBe("session_not_found");
    expect(await emptyProject().run("run", "Hi")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("nonoka init"),
    });
  });
});

describe("a database that cannot be used", () => {
  async function expectRefusal({ run, json, path }: ReturnType<typeof fixtureProject>, errorCode: string) {
    const before = readFileSync(path(".nonoka/sessions.db"));

    const { code, stderr } = await run("run", "Hi");

    expect(code).toBe(1);
    expect(stderr).toContain("sessions.db");
    expect(stderr).not.toMatch(STACK_FRAME);
    expect((await json("sessions", "list")).error.code).toBe(errorCode);
    expect(readFileSync(path(".nonoka/sessions.db")).equals(before)).toBe(true);
  }

  it("is left as it was if it is corrupt", async () => {
    const project = fixtureProject();
    mkdirSync(project.path(".nonoka"));
    project.write(".nonoka/sessions.db", "not a database ".repeat(500));

    await expectRefusal(project, "store_corrupt");
  });

  it("is left as it was if its format is newer", async () => {
    const project = fixtureProject();
    await project.run("run", "Hi");
    const Database = createRequire(new URL("../../../store-sqlite/", import.meta.url))("better-sqlite3");
    new Database(project.path(".nonoka/sessions.db")).exec("UPDATE nonoka_schema SET version = 999").close();

    await expectRefusal(project, "format_too_new");
  });

  const NONOKA = `"${process.execPath}" "${BIN}"`;
  const canUnshare = (): boolean => spawnSync("unshare", ["-rm", "mount", "-t", "tmpfs", "tmpfs", "/tmp"]).status === 0;

  it("is left as it was if it is read-only, and works once it is not", async ({ skip }) => {
    const isRoot = process.getuid?.() === 0;
    skip(isRoot && !canUnshare(), "Root can write anything, and this system does not let it give that up.");
    const { run, shell, path } = fixtureProject();
    await run("run", "Hi");
    const file = path(".nonoka/sessions.db");
    const before = readFileSync(file);
    const ask = () => shell(`${isRoot ? "unshare -U " : ""}${NONOKA} run Again`);

    chmodSync(file, 0o400);
    const { code, stderr } = await ask();

    expect(code).toBe(1);
    expect(stderr).toMatch(/sessions.db.* cannot be written.*write access/);
    expect(stderr).not.toMatch(STACK_FRAME);
    expect(readFileSync(file).equals(before)).toBe(true);
    chmodSync(file, 0o600);
    expect(await ask()).toMatchObject({ code: 0, stdout: "Again\n" });
  });

  it("keeps its sessions if the disk is full, and works once there is room", async ({ skip }) => {
    skip(!canUnshare(), "This system does not let a process mount a private tmpfs.");
    const { shell, write, read, path } = fixtureProject();
    mkdirSync(path(".nonoka"));
    write(
      "fill.sh",
      `mount -t tmpfs -o size=2m tmpfs .nonoka
      ${NONOKA} run --session first Hi
      cat /dev/zero > .nonoka/ballast
      ${NONOKA} run --session second Hi 2> refusal.txt; echo "exit $?"
      rm .nonoka/ballast
      ${NONOKA} run --session first Again
      ${NONOKA} sessions list --json > sessions.json`,
    );

    expect((await shell("unshare -rm sh fill.sh")).stdout).toBe("Hi\nexit 1\nAgain\n");
    expect(read("refusal.txt")).toMatch(/sessions.db.* has no room to grow.*Free some space/);
    expect(read("refusal.txt")).not.toMatch(STACK_FRAME);
    expect(JSON.parse(read("sessions.json")).sessions).toMatchObject([{ id: "first", usage: { modelCalls: 2 } }]);
  });
});

describe("an MCP server that hangs in its handshake", () => {
  it.each([
    ["SIGINT", 130],
    ["SIGTERM", 143],
  ] as const)("does not outlive %s", async (signal, code) => {
    const { start, write, effects } = emptyProject();
    write(
      "server.cjs",
      `require("fs").writeFileSync("effects.log", String(process.pid)); setInterval(() => {}, 1000);`,
    );
    write(
      "nonoka.yaml",
      "mcp: { slow: { command: node, args: [server.cjs] } }\nagent: { model: scripted/demo, tools: [mcp:slow] }",
    );
    const { child, ended } = start("run", "Hi");
    await vi.waitFor(() => expect(Number(effects()[0])).toBeGreaterThan(0), { timeout: 50_000 });

    child.kill(signal);

    expect((await ended).code).toBe(code);
    await vi.waitFor(() => expect(isAlive(Number(effects()[0]))).toBe(false), { timeout: 30_000 });
  });
});
