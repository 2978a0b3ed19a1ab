import { existsSync } from "node:fs";
import { describe, expect, it, vi } from "vitest";
import { fixtureProject, script } from "../../test/cli.js";

const line = (fields) => `${JSON.stringify(fields)}\n`;

describe("nonoka eval", () => {
  it("makes a case of a stored session, which then passes with no tool run", async () => {
    const project = fixtureProject();
    await project.run("run", "-s", "ticket", script([["refund", { cents: 5 }]], "$results"));
    await project.run("resume", "ticket", "--approve", "all");

    expect((await project.run("eval", "add", "ticket")).stdout).toContain("evals/desk.eval.yaml");
    const { code, stdout, stderr } = await project.run("eval", "--trials", "3");

    expect([code, project.effects()]).toEqual([0, ["refund 5"]]);
    expect(stdout).toContain(`Eval "desk" passed: 3 of 3 trials passed`);
    expect(stderr).toContain("████████████████████ 3/3");
    expect(JSON.parse(project.read(".nonoka/evals/desk.json")).cases[0].trials[0].output).toBe("refunded 5");
    expect((await project.json("sessions", "list")).sessions).toHaveLength(1);
  });

  it("exits with 1 for a failure, 2 for a bad case, and 6 for a scorer that throws", async () => {
    const project = fixtureProject();
    project.write("broken.ts", `export default () => { throw new Error("Broken."); };`);
    project.write("fails.jsonl", line({ id: "a", prompt: "Hi", expected: "Bye" }));
    project.write("bad.jsonl", `\n${line({ id: "a" })}`);
    project.write("throws.jsonl", line({ id: "a", prompt: "Hi", scorers: ["./broken.ts"] }));

    const bad = await project.run("eval", "fails.jsonl", "bad.jsonl");
    expect(bad).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining("bad.jsonl:2: ") });
    expect((await project.run("eval", "fails.jsonl")).code).toBe(1);
    expect((await project.run("eval", "throws.jsonl")).code).toBe(6);

    project.write("broken.ts", `export default () => ({ name: "mended", score: 1 });`);
    const report = await project.json("eval", "throws.jsonl", "--rescore");
    expect(report).toMatchObject({ status: "passed", cases: [{ trials: [{ wasStored: true }] }] });
  });

  it.each([
    ["SIGINT", 130],
    ["SIGTERM", 143],
  ])("goes on after %s, and runs a live tool once", async (signal, code) => {
    const project = fixtureProject();
    project.write("e.jsonl", line({ id: "a", prompt: script([["deploy"]], "$results"), expected: "deployed" }));
    const { child, ended, until } = project.start("eval", "e.jsonl", "--live", "deploy");
    await vi.waitFor(() => expect(project.effects()).toHaveLength(1), { timeout: 50_000 });

    child.kill(signal);
    await until("stderr", "Stopping");
    project.write("go", "");

    expect(await ended).toMatchObject({ code, stderr: expect.stringContaining("goes on from here") });
    expect((await project.run("eval", "e.jsonl", "--live", "deploy")).code).toBe(0);
    expect(project.effects()).toHaveLength(1);
  });

  it("runs one case without touching the whole eval's report, which cannot be its own baseline", async () => {
    const project = fixtureProject();
    project.write("e.jsonl", ["a", "b"].map((id) => line({ id, prompt: "Hi", expected: "Hi" })).join(""));
    await project.run("eval", "e.jsonl");

    expect(await project.json("eval", "e.jsonl", "--case", "b")).toMatchObject({ cases: [{ id: "b" }] });
    expect(JSON.parse(project.read(".nonoka/evals/e.json")).cases).toHaveLength(2);
    expect(existsSync(project.path(".nonoka/evals/e.part.html"))).toBe(true);
    expect(await project.json("eval", "e.jsonl", "--case", "a", "--rescore")).toMatchObject({
      name: "e.part",
      passed: 1,
    });
    expect((await project.run("eval", "e.jsonl", "--case", "c")).stderr).toContain(`no case "c"`);
    expect((await project.run("eval", "e.jsonl", "--baseline", ".nonoka/evals")).stderr).toContain("overwritten");
  });
});

it("exports the completed conversations as chat-format JSON Lines", async () => {
  const project = fixtureProject();
  await project.run("run", script([["lookup", { order: "7" }]], "$results"));
  await project.run("run", script([["refund", { cents: 5 }]]));

  const { stdout, stderr } = await project.run("sessions", "export");

  expect(JSON.parse(stdout).messages.map(({ role }) => role)).toEqual(["user", "assistant", "tool", "assistant"]);
  expect(stderr).toContain("Exported 1 example from 1 session.");
  expect((await project.run("sessions", "export", "none")).code).toBe(2);
});
