import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { McpManager } from "@nonoka/mcp";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { here, isRunning, manage, quirkyServer, run, started, until } from "../test/harness.js";

const namesOf = (tools: readonly { name: string }[]) => tools.map(({ name }) => name);

describe("starting", () => {
  it("names each server that is missing, hangs or dies, with its last output, and the rest work", async () => {
    const hangs = quirkyServer({ mute: true, noise: "Press any key", stubborn: true });
    const { mcp } = manage({
      dies: quirkyServer({ stderr: "no database\n\u001b[31mgiving up\u001b[0m", exit: 3 }).config,
      hangs: { ...hangs.config, startTimeoutMs: 4000 },
      lost: { ...quirkyServer().config, cwd: join(hangs.folder, "nowhere") },
      missing: { command: "nonoka-no-such-program" },
      noisy: quirkyServer({ noise: 'Listening!\n{"level":"info"}', tools: ["work"] }).config,
    });

    expect((await mcp.start()).map(({ state, error }) => [state, error])).toEqual([
      [
        "failed",
        'MCP server "dies" failed to start: it exited with code 3. Its last output:\n  no database\n  giving up',
      ],
      [
        "failed",
        expect.stringMatching(/"hangs" failed to start: it was not ready within 4000 ms.*\n {2}Press any key/),
      ],
      ["failed", expect.stringMatching(/"lost" .* working directory .*nowhere does not exist/)],
      [
        "failed",
        expect.stringContaining('"missing" failed to start: the command "nonoka-no-such-program" was not found'),
      ],
      ["ready", undefined],
    ]);
    expect(hangs.pids().map(isRunning)).toEqual([false]);
    expect((await run(mcp, ["noisy__work"])).texts()).toEqual(["ran work"]);
  });

  it("shows output that ends in a very long line, or in no line break", async () => {
    const { mcp } = manage({
      long: quirkyServer({ stderr: `first\nError: ${"x".repeat(40_000)}`, exit: 1 }).config,
      prompt: quirkyServer({ prompt: "Your name? ", exit: 1 }).config,
    });

    expect((await mcp.start()).map(({ error }) => error)).toEqual([
      expect.stringMatching(/output:\n {2}first\n {2}Error: x{493}$/),
      expect.stringContaining("Your name?"),
    ]);
  });

  it("reads a message that follows noise on the same line", async () => {
    const mcp = await started({ s: quirkyServer({ prompt: "Loading... ", tools: ["work"] }).config });
    expect(namesOf(mcp.list())).toEqual(["s__work"]);
  });

  it("says what to do about a script that is not executable", async () => {
    const { mcp } = manage({ s: { command: here("quirky-server.mjs") } });
    expect((await mcp.start())[0]?.error).toContain("is not executable. For a script, give its interpreter");
  });

  it("gives the exit code of a server that had stopped reading before the handshake", async () => {
    const { mcp } = manage({ s: { command: "sh", args: ["-c", "exec <&-; exit 4"] } });
    expect((await mcp.start())[0]?.error).toBe('MCP server "s" failed to start: it exited with code 4.');
  });

  it("keeps a server's secrets out of its errors", async () => {
    const { config } = quirkyServer({
      stderr: "tried plain-looking-value, 1234, abc12 and xyz34 at postgres://me:hunter2@db",
      exit: 1,
    });
    const args = [...config.args, "--api-key", "abc12", "--token=xyz34"];
    const { mcp } = manage({ db: { ...config, args, env: { LICENCE: "plain-looking-value", PASSWORD: "1234" } } });

    const [status] = await mcp.start();

    expect(status?.error).toContain(
      "tried [redacted], [redacted], [redacted] and [redacted] at postgres://me:[redacted]@db",
    );
  });

  it("starts only the servers named, each once, and tries a failed one again", async () => {
    const [a, b] = [quirkyServer({ exit: 1 }), quirkyServer()];
    const { mcp } = manage({ a: a.config, b: b.config });

    await Promise.all([mcp.start(["a"]), mcp.start(["a"])]);
    expect(mcp.status().map(({ state }) => state)).toEqual(["failed", "idle"]);

    writeFileSync(join(a.folder, "quirks.json"), "{}");
    await mcp.start();
    await mcp.start();
    expect(mcp.status().map(({ state }) => state)).toEqual(["ready", "ready"]);
    expect([a.pids().length, b.pids().length]).toEqual([2, 1]);
  });

  it("warns of a failure when nobody listens", async () => {
    const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());

    await new McpManager({ servers: { gone: { command: "nonoka-no-such-program" } } }).start();

    expect(warn.mock.calls).toEqual([[expect.stringContaining('"gone" failed to start'), "McpWarning"]]);
  });

  it("refuses an unknown server's name, and a start after close", async () => {
    const { mcp } = manage({ files: { command: "x" } });
    expect(() => mcp.server("file")).toThrow('There is no MCP server named "file". Servers: files.');
    await mcp.close();
    await expect(mcp.start()).rejects.toMatchObject({ code: "mcp_closed" });
  });
});

describe("the live registry", () => {
  it("keeps two servers' tools of one name apart, in an order that no server or setting decides", async () => {
    const mcp = await started({
      b: quirkyServer({ tools: ["z", "pid"] }).config,
      a: quirkyServer({ tools: ["pid"] }).config,
    });

    const { texts } = await run(mcp, ["a__pid"], ["b__pid"]);

    expect(namesOf(mcp.list())).toEqual(["a__pid", "b__pid", "b__z"]);
    expect(namesOf(mcp.server("a").list())).toEqual(["a__pid"]);
    expect(new Set(texts()).size).toBe(2);
  });

  it("follows pages, gives up on a list without end, and accepts a server with no tools", async () => {
    const { mcp } = manage({
      endless: quirkyServer({ endless: true }).config,
      none: quirkyServer({ noTools: true }).config,
      paged: quirkyServer({ tools: ["a", "b", "c", "d", "e"], pageSize: 2 }).config,
    });

    expect(await mcp.start()).toMatchObject([
      { state: "failed", error: expect.stringContaining("limit of 1000 pages") },
      { state: "ready", tools: [] },
      { state: "ready", tools: ["paged__a", "paged__b", "paged__c", "paged__d", "paged__e"] },
    ]);
  });

  it("shows the agent a changed list at its next turn", async () => {
    const mcp = await started({ s: quirkyServer({ tools: ["old", "relist"], pageSize: 1 }).config });

    const { model, texts } = await run(mcp, ["s__relist", { tools: ["relist", "new"] }], ["s__new"]);

    expect(namesOf(model.requests[1]?.tools ?? [])).toEqual(["s__new", "s__relist"]);
    expect(texts()[1]).toBe("ran new");
  });

  it("stays the same array when a server only reorders its tools, or cannot list them", async () => {
    const server = quirkyServer({ tools: ["a", "relist"] });
    const mcp = await started({ s: server.config });
    const before = mcp.list();

    await run(mcp, ["s__relist", { tools: ["relist", "a"] }], ["s__relist", { endless: true }]);

    await until(() => expect(mcp.status()[0]?.problems).toEqual([expect.stringContaining("the old ones stay")]));
    expect(mcp.list()).toBe(before);
  });
});
