import { defineAgent, tool } from "@nonoka/core";
import { calls, scriptedModel } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { fixtureProject } from "../../test/cli.js";
import { damageRow, forge, storeOf } from "../../test/store.js";

describe("a session whose trace takes several pages", () => {
  it("is shown whole in every form", async () => {
    const project = fixtureProject();
    const turns = Array.from({ length: 20 }, (_, n) => calls("read", { n }));
    const { runner } = storeOf(project, { providers: [scriptedModel([...turns, "The end."])] });
    const read = tool({ name: "read", description: "Read.", run: () => "word ".repeat(200_000) });
    const limits = { maxTurns: null, maxToolResultBytes: 100, loopDetection: false };
    await runner.runReact(defineAgent({ name: "desk", model: "scripted/any", tools: [read], ...limits }), "Go", {
      sessionId: "s",
    });
    expect((await runner.getTrace("s")).next).toBeDefined();

    const { spans, next } = await project.json("sessions", "show", "s");
    expect([spans.filter(({ kind }) => kind === "tool").length, next]).toEqual([20, undefined]);
    const lines = (await project.run("sessions", "show", "s", "--jsonl")).stdout.trimEnd().split("\n");
    expect(lines.slice(1).map((line) => JSON.parse(line).id)).toEqual(spans.map(({ id }) => id));
    const { stdout } = await project.run("sessions", "show", "s");
    expect(stdout.match(/→ read/g)).toHaveLength(20);
    expect(stdout).toMatch(/The end\.\n.*completed after/);
  });
});

describe("a session in a bad state", () => {
  it("is listed as damaged, can be shown, and is not pruned for an age that nobody knows", async () => {
    const project = fixtureProject();
    await project.run("run", "-s", "s", "Hello");
    await damageRow(storeOf(project).store, "s");

    expect((await project.run("sessions", "list")).stdout).toMatch(/s +desk +damaged +unknown +unknown/);
    expect(await project.run("sessions", "show", "s")).toMatchObject({
      stdout: expect.stringContaining("Hello"),
      stderr: expect.stringContaining("damaged"),
    });
    expect(await project.json("sessions", "prune", "--older-than", "0s")).toMatchObject({ deleted: [], spared: 1 });
  });

  it("fails with the command to run next, if it is half a fork or kills its processes", async () => {
    const project = fixtureProject();
    await project.run("run", "-s", "s", "Hello");
    const { store } = storeOf(project);
    const summary = { ...(await store.describe("s")), status: "running" };
    const [first, second] = (await store.read("s", 0, { count: 2, bytes: 100_000 })).records;
    const forked = JSON.stringify({ ...JSON.parse(first), forkedFrom: { sessionId: "s", length: 5 } });
    await forge(store, "half", { summary, records: [forked, second] });
    await forge(store, "loop", { summary: { ...summary, takeovers: 4 }, records: [first, second] });

    for (const [id, next] of [
      ["half", /cut short.*sessions delete half/s],
      ["loop", /with no progress.*resume loop/s],
    ] as const)
      expect(await project.run("resume", id)).toMatchObject({ code: 1, stderr: expect.stringMatching(next) });
  });
});
