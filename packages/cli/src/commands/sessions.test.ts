import { describe, expect, it } from "vitest";
import { fixtureProject, script } from "../../test/cli.js";

const PAUSES = script([["lookup", { order: "7" }]], [["refund", { cents: 100 }]], "Done.");
const idsOf = ({ sessions }: { sessions: { id: string }[] }) => sessions.map(({ id }) => id);

describe("nonoka sessions", () => {
  it("lists by status and by page, and deletes", async () => {
    const { run, json, shell } = fixtureProject();
    await run("run", "-s", "done", "Hello");
    await run("run", "-s", "waits", PAUSES);

    expect(idsOf(await json("sessions", "list", "--status", "paused"))).toEqual(["waits"]);
    const { stdout, stderr } = await run("sessions", "list", "--limit", "1");
    expect(stdout).toMatch(/^SESSION .*\nwaits +desk +paused .*\n$/);
    expect((await shell(stderr)).stdout).toMatch(/\ndone +desk +completed .* Hello\n$/);
    expect((await run("sessions", "delete", "done")).code).toBe(0);
    expect((await json("sessions", "delete", "done")).error.code).toBe("session_not_found");
  });

  it("shows what a session did, what it cost and what it waits for", async () => {
    const { run } = fixtureProject();
    await run("run", "-s", "s", PAUSES);

    const { stdout, stderr } = await run("sessions", "show", "s");

    expect(stdout).toMatch(
      /→ lookup {"order":"7"}\n +✓ ok .*: order 7 is paid\n.*script\/any.*\n.*→ refund.*\n.*approval: waiting/,
    );
    expect(stdout).toContain("paused for refund (approval) · 2 model calls · tokens 20 in, 4 out");
    expect(stderr).toContain("resume s --approve");
  });

  it("exports the trace as JSON Lines with no credentials", async () => {
    const { run } = fixtureProject();
    const key = "sk-planted0123456789abcdef";
    await run("run", "-s", "s", script([["lookup", { order: key }]], [["refund", { cents: 1, note: key }]]));

    const { stdout } = await run("sessions", "show", "s", "--jsonl");

    const lines = stdout
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(lines[0]).toMatchObject({
      kind: "session",
      sessionId: "s",
      status: "paused",
      pending: [{ tool: "refund" }],
    });
    expect(lines).toContainEqual(expect.objectContaining({ kind: "tool", name: "lookup", status: "ok" }));
    expect(stdout).not.toContain("planted");
  });

  it("prunes only by an age, and spares paused and running sessions", async () => {
    const { run, json, start } = fixtureProject();
    await run("run", "-s", "done", "Hello");
    await run("run", "-s", "waits", PAUSES);
    await start("run", "-s", "runs", script([["deploy"]])).until("stderr", "deploying");

    expect((await run("sessions", "prune")).code).toBe(2);
    expect((await run("sessions", "prune", "--older-than", "6M")).code).toBe(2);
    expect((await json("sessions", "prune", "--older-than", "1d")).deleted).toEqual([]);
    expect((await json("sessions", "prune", "--older-than", "0s", "--dry-run")).deleted).toEqual(["done"]);
    expect(await json("sessions", "prune", "--older-than", "0s")).toMatchObject({ deleted: ["done"], spared: 2 });
    expect(idsOf(await json("sessions", "list"))).toEqual(["runs", "waits"]);
  });
});

describe("nonoka fork and replay", () => {
  it("forks before the open call, and leaves the original waiting", async () => {
    const { run, json } = fixtureProject();
    await run("run", "-s", "s", PAUSES);

    const copy = (await run("fork", "s")).stdout.trim();

    expect((await run("run", "-s", copy, "Another way")).stdout).toBe("Another way\n");
    expect((await run("sessions", "show", copy)).stdout).toContain("order 7 is paid");
    expect((await json("sessions", "show", "s")).pending).toHaveLength(1);
  });

  it("replays with no effect, and fails at the first difference", async () => {
    const { run, read, write, effects } = fixtureProject();
    await run("run", "-s", "s", PAUSES);
    await run("resume", "s", "--approve", "all");

    expect((await run("replay", "s")).code).toBe(0);
    write("tools.ts", read("tools.ts").replace("order: z.string()", "order: z.number()"));
    expect(await run("replay", "s")).toMatchObject({ code: 1, stdout: expect.stringContaining("lookup") });
    expect(effects()).toEqual(["refund 100"]);
  });
});
