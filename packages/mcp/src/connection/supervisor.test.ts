import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it, onTestFinished } from "vitest";
import { here, isRunning, manage, pendingOf, quirkyServer, run, started, until } from "../../test/harness.js";

/** Like `npx`: the server is a grandchild, and signals are not passed on to it. */
const wrapped = ({ command, args }: { command: string; args: string[] }) => ({
  command: "sh",
  args: ["-c", '"$@"; exit $?', "sh", command, ...args],
});

describe("restarting", () => {
  it("puts a crashed call in doubt with the server's last words, and sends it only once", async () => {
    const server = quirkyServer();
    const mcp = await started({ s: server.config });

    const { result, runner, agent, texts } = await run(mcp, ["s__crash"], ["s__pid"]);
    const lost = pendingOf(result);
    await runner.resume(agent, result.sessionId, { decisions: { [lost.id]: { type: "reject" } } });

    expect(lost.kind).toBe("in_doubt");
    expect(lost.reason).toMatch(/"s" did not answer the call: it exited with code 7\..*\n {2}fatal: out of cheese/);
    expect(server.events("tools/call").map(({ name }) => name)).toEqual(["crash", "pid"]);
    expect(texts()[1]).toBe(String(server.pids()[1]));
  });

  it("keeps the tools and keeps trying while the server is down, and says that a call did nothing", async () => {
    const server = quirkyServer();
    const mcp = await started({ s: server.config });
    const before = mcp.list();
    writeFileSync(join(server.folder, "quirks.json"), JSON.stringify({ stderr: "disk full", exit: 2 }));
    for (const pid of server.pids()) process.kill(pid, "SIGKILL");
    await until(() => expect(mcp.status()[0]?.state).toBe("restarting"));

    const down = await run(mcp, ["s__pid"]);
    expect(down.texts()[0]).toMatch(/nothing happened: MCP server "s" failed to restart.*\n {2}disk full$/);

    rmSync(join(server.folder, "quirks.json"));
    await until(() => expect(mcp.status()[0]).toMatchObject({ state: "ready", error: undefined }));
    expect(mcp.list()).toBe(before);
    expect(server.events("tools/call")).toEqual([]);
  });

  it("replaces a server that stops answering pings", async () => {
    const server = quirkyServer();
    const { mcp, statuses } = manage({ s: { ...server.config, pingIntervalMs: 50, pingTimeoutMs: 1000 } });
    await mcp.start();
    const [frozen = Number.NaN] = server.pids();

    process.kill(frozen, "SIGSTOP");

    await until(() => expect(server.pids().length).toBeGreaterThan(1));
    expect(isRunning(frozen)).toBe(false);
    expect(statuses.find(({ state }) => state === "restarting")?.error).toContain("a ping failed");
  });

  it("takes an error in answer to a ping for a sign of life", async () => {
    const server = quirkyServer({ noPing: true });
    await started({ s: { ...server.config, pingIntervalMs: 20 } });

    await until(() => expect(server.events("ping").length).toBeGreaterThan(3));
    expect(server.pids()).toHaveLength(1);
  });

  it("spares a server that is too busy with a call to answer pings", async () => {
    const server = quirkyServer();
    const mcp = await started({ s: { ...server.config, pingIntervalMs: 300, pingTimeoutMs: 300 } });

    const running = run(mcp, ["s__block"]);
    await until(() => expect(server.events("tools/call")).toHaveLength(1));
    // Long enough for pings to go unanswered and, were that held against the server, for SIGTERM to follow.
    await sleep(3500);
    writeFileSync(join(server.folder, "release"), "");

    expect((await running).texts()).toEqual(["released"]);
    // The server reads the pings that waited only after it has answered.
    await until(() => expect(server.events("ping").length).toBeGreaterThan(1));
    expect(server.pids()).toHaveLength(1);
  });

  it("replaces a server that is still stuck after a call has timed out", async () => {
    const server = quirkyServer();
    const mcp = await started({ s: { ...server.config, pingTimeoutMs: 200, tools: { block: { timeoutMs: 200 } } } });

    await run(mcp, ["s__block"]);

    await until(() => expect(server.pids().map(isRunning)).toEqual([false, true]));
  });
});

describe("no process remains", () => {
  it("after close, though the server is a grandchild that ignores SIGTERM", async () => {
    const server = quirkyServer({ stubborn: true });
    const mcp = await started({ s: wrapped(server.config) });
    expect(server.pids().map(isRunning)).toEqual([true]);

    await mcp.close();

    expect(server.pids().map(isRunning)).toEqual([false]);
    expect((await run(mcp, ["s__pid"])).texts()[0]).toContain('nothing happened: MCP server "s" is closed');
  });

  it("after a close during the handshake", async () => {
    const server = quirkyServer({ mute: true, stubborn: true });
    const { mcp } = manage({ s: wrapped(server.config) });
    const starting = mcp.start();
    await until(() => expect(server.events("initialize")).toHaveLength(1));

    await mcp.close();

    expect(server.pids().map(isRunning)).toEqual([false]);
    expect(await starting).toMatchObject([{ state: "closed" }]);
  });

  it("after a close during a restart", async () => {
    const server = quirkyServer();
    const mcp = await started({ s: server.config });
    writeFileSync(join(server.folder, "quirks.json"), JSON.stringify({ mute: true, stubborn: true }));
    await run(mcp, ["s__crash"]);
    await until(() => expect(server.pids()).toHaveLength(2));

    await mcp.close();

    expect(server.pids().map(isRunning)).toEqual([false, false]);
  });

  it.each(["SIGINT", "SIGKILL", "its own close"])("after the program ends by %s", async (how) => {
    const server = quirkyServer({ stubborn: true });
    const args = [here("host.mjs"), JSON.stringify({ s: wrapped(server.config) })];
    const host = spawn(process.execPath, args, { detached: true, stdio: ["pipe", "pipe", "inherit"] });
    onTestFinished(() => void host.kill("SIGKILL"));
    await once(host.stdout, "data");
    expect(server.pids().map(isRunning)).toEqual([true]);

    // To its whole process group, as a terminal sends Ctrl-C.
    if (how.startsWith("SIG")) process.kill(-Number(host.pid), how);
    else host.stdin.end();

    expect(await once(host, "exit")).toEqual(how.startsWith("SIG") ? [null, how] : [0, null]);
    await until(() => expect(server.pids().map(isRunning)).toEqual([false]));
  });
});
