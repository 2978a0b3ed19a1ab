import { describe, expect, it } from "vitest";
import { script, twoApprovalsProject } from "../../test/cli.js";

const REFUND = script([["refund", { cents: 100 }]], "$results");

describe("a call that needs two approvals", () => {
  it("takes a resume for each, even with --approve all, and replays", async () => {
    const { run, effects } = twoApprovalsProject();

    expect((await run("run", "-s", "s", REFUND)).stderr).toContain("For: the session's owner");
    expect(await run("resume", "s", "--approve", "all")).toMatchObject({
      code: 3,
      stderr: expect.stringContaining("For: the role manager"),
    });
    expect(effects()).toEqual([]);
    expect(await run("resume", "s", "--approve", "all")).toMatchObject({ code: 0, stdout: "refunded 100\n" });
    expect(await run("replay", "s")).toMatchObject({ code: 0 });
  });

  it("is asked about in a chat for each, and again after an edit", async () => {
    const { pipe, effects } = twoApprovalsProject();

    const { code, stderr } = await pipe([REFUND, "y", "e", '{"cents":40}', "y"].join("\n"), "chat");

    expect(code).toBe(0);
    expect(stderr.match(/(?<=For: .*)\w+$/gm)).toEqual(["owner", "manager", "owner"]);
    expect(effects()).toEqual(["refund 40"]);
  });
});
