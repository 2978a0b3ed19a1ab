import { tmpdir } from "node:os";
import { describe, expect, it } from "vitest";
import { fixtureProject, script } from "../../test/cli.js";

const refunds = (...amounts: number[]) => amounts.map((cents) => ["refund", { cents }]);

describe("nonoka resume", () => {
  it("goes on from the printed command in any folder, and a repeat approves nothing new", async () => {
    const { run, shell, effects } = fixtureProject();
    const paused = await run(
      "run",
      "-c",
      "nonoka.yaml",
      "--session=-it's $HOME",
      script(refunds(100), refunds(200), "Done."),
    );
    const command = String(/^ {2}(.* resume .*--approve .*)$/m.exec(paused.stderr)?.[1]);

    expect(paused).toMatchObject({ code: 3, stdout: "", stderr: expect.stringContaining('│   "cents": 100') });
    expect((await shell(command, tmpdir())).code).toBe(3);
    expect((await shell(command, tmpdir())).code).toBe(3);
    expect(effects()).toEqual(["refund 100"]);
  });

  it("edits one call, rejects another with a reason, approves the rest, and records who decided", async () => {
    const { run, json, effects } = fixtureProject();
    const { sessionId, pending } = await json("run", script(refunds(100, 200, 300), "$results"));
    const flags = [
      "--approve",
      `${pending[0].id}={"cents":40}`,
      "--reject",
      `${pending[1].id}=a=b`,
      "--approve",
      "all",
    ];

    const first = await run("resume", sessionId, ...flags, "--by", "ops");
    const again = await run("resume", sessionId, ...flags, "--by", "ops");

    expect(first.stdout).toMatch(/^refunded 40.*Reason: a=b \| refunded 300\n$/s);
    expect(again).toMatchObject({ code: 0, stdout: first.stdout });
    expect(effects()).toEqual(["refund 40", "refund 300"]);
    expect((await run("sessions", "show", sessionId)).stdout).toContain("approval: rejected by ops");
  });

  it("tells whoever decides second who decided what", async () => {
    const { run, json, effects } = fixtureProject();
    const { sessionId, pending } = await json("run", script(refunds(100), "Done."));
    await run("resume", sessionId, "--reject", pending[0].id, "--by", "ada");

    expect(await run("resume", sessionId, "--approve", pending[0].id, "--by", "bob")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("already been rejected by ada"),
    });
    expect(effects()).toEqual([]);
  });

  it("decides while another process holds the session, and prints the result that comes of it", async () => {
    const { start, json, write, read, effects } = fixtureProject();
    const sessionId = "s";
    // A plan's steps go side by side, so one can wait for approval while the other works.
    write("tools.ts", read("tools.ts").replace('name: "deploy",', "$& execution: { readOnly: true },"));
    const steps = [
      { id: "pay", tool: "refund", args: { cents: 100 } },
      { id: "ship", tool: "deploy" },
    ];
    write("plan.json", JSON.stringify({ objective: "Both", steps }));
    await start("run", "-s", sessionId, "--plan", "plan.json").until("stderr", "deploying");
    const [refund] = (await json("sessions", "show", sessionId)).pending;

    const second = start("resume", sessionId, "--approve", refund.id);
    await expect.poll(async () => (await json("sessions", "show", sessionId)).pending, { timeout: 50_000 }).toEqual([]);
    write("go", "");

    expect(await second.ended).toMatchObject({ code: 0, stdout: expect.stringContaining("refunded 100") });
    expect(await json("resume", sessionId, "--approve", refund.id)).toMatchObject({ data: { pay: "refunded 100" } });
    expect(effects().slice(1)).toEqual(["refund 100"]);
  });

  it("refuses bad decisions whole", async () => {
    const { json, effects } = fixtureProject();
    const { sessionId, pending } = await json("run", script(refunds(100, 200), "Done."));
    const [first, second] = pending.map(({ id }: { id: string }) => id);
    const codeFor = async (...flags: string[]) =>
      (await json("resume", sessionId, "--approve", first, ...flags)).error.code;

    expect(await codeFor("--approve", "nope")).toBe("unknown_pending");
    expect(await codeFor("--reject", first)).toBe("invalid_decision");
    expect(await codeFor("--approve", `${second}={cents:1}`)).toBe("invalid_decision");
    expect(await codeFor("--approve", `${second}={"cents":"all"}`)).toBe("invalid_decision");
    expect(await codeFor("--approve", `${second}=`)).toBe("invalid_decision");
    expect((await json("resume", sessionId)).pending).toEqual(pending);
    expect(effects()).toEqual([]);
  });

  it("finds the session's agent among several", async () => {
    const { run, write, read } = fixtureProject();
    write("nonoka.yaml", `${read("nonoka.yaml")}  other: { tools: ["./tools.ts:refund"] }\n`);

    expect(await run("run", "Hi")).toMatchObject({ code: 2, stderr: expect.stringMatching(/--agent.*desk, other/) });
    await run("run", "--agent", "other", "-s", "s", script(refunds(1), "Done."));
    expect((await run("resume", "s", "--approve", "all")).stdout).toBe("Done.\n");
    expect((await run("run", "-s", "s", "More")).stdout).toBe("More\n");
  });
});
