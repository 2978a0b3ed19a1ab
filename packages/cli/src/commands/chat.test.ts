import { describe, expect, it } from "vitest";
import { fixtureProject, script } from "../../test/cli.js";

const REFUND = script([["refund", { cents: 100 }]], "$results");
const LOOKUP = `${script([["lookup", { order: "7" }]], "$results")}\n`;

describe("nonoka chat", () => {
  it("asks for approvals inline, and asks again after a bad answer", async () => {
    const { pipe, effects, json } = fixtureProject();
    const lines = [REFUND, "", "Y", REFUND, "n", "too much", REFUND, "e", '{"cents":"x"}', "e", '{"cents":40}'];

    const { code, stdout } = await pipe(lines.join("\r\n"), "chat");

    expect(code).toBe(0);
    expect(stdout).toMatch(/^refunded 100\n.*Reason: too much\nrefunded 40/);
    expect(effects()).toEqual(["refund 100", "refund 40"]);
    expect((await json("sessions", "list")).sessions).toHaveLength(1);
  });

  it("leaves an unanswered call pending, and asks again in the next chat", async () => {
    const { pipe } = fixtureProject();

    expect(await pipe(REFUND, "chat", "-s", "s")).toMatchObject({
      code: 3,
      stderr: expect.stringContaining("resume s --approve"),
    });
    expect(await pipe("yes", "chat", "-s", "s")).toMatchObject({ code: 0, stdout: "refunded 100\n" });
  });

  it("picks up an edited tool file at the next turn, and outlives a broken one", async () => {
    const { start, read, write } = fixtureProject();
    const tools = read("tools.ts");
    const { child, until, ended } = start("chat");
    child.stdin.write(LOOKUP);
    await until("stdout", "is paid");

    write("tools.ts", "export const = ;");
    child.stdin.write(LOOKUP);
    await until("stderr", "error: ");
    write("tools.ts", tools.replace("is paid", "is late"));
    child.stdin.end(LOOKUP);

    expect(await ended).toMatchObject({ code: 0, stdout: "order 7 is paid\norder 7 is late\n" });
  });

  it("cancels only the turn on Ctrl-C", async () => {
    const { child, until, ended } = fixtureProject().start("chat");
    child.stdin.write(`${script([["deploy"]])}\n`);
    await until("stderr", "deploying");
    child.kill("SIGINT");
    await until("stderr", "cancelled");
    child.stdin.end("Still here");

    expect(await ended).toMatchObject({ code: 0, stdout: "Still here\n" });
  });
});
