import { calls } from "@nonoka/testing";
import { describe, expect, it } from "vitest";
import { agentWith, READ_ONLY, setUp, spy } from "../../test/kit.js";

async function play(callAt, { turns = 50, ...options } = {}) {
  let [turn, polls] = [0, 0];
  const tools = [
    ...["read", "search", "wait"].map((name) => spy(name, [], { run: () => "the same", ...READ_ONLY })),
    spy("poll", [], { run: () => `${polls++}% done`, ...READ_ONLY }),
    spy("next_page", [], { execution: { readOnly: true, pagination: true } }),
  ];
  const { runner } = setUp(() => (turn < turns ? calls(...callAt(turn++)) : "Done."));
  const result = await runner.runReact(agentWith({ tools, maxTurns: null, maxSteps: null, ...options }), "Go");
  const { messages } = await runner.getSession(result.sessionId);
  return {
    ending: result.termination?.reason ?? result.status,
    turns: turn,
    warnings: messages.filter(({ source }) => source).length,
  };
}

describe("loop detection", () => {
  it.each([
    ["one call", () => ["read", { file: "a" }], 5],
    ["one call, spelt two ways", (turn) => ["read", turn % 2 ? '{"a":1,"b":2}' : '{ "b": 2, "a": 1 }'], 5],
    ["a call to a tool that does not exist", () => ["missing"], 5],
    ["a paging call that keeps failing", () => ["next_page", "[]"], 5],
    ["a whole batch", () => [["read"], ["search"], ["wait"], ["read", { b: 1 }]], 5],
    ["a cycle of two", (turn) => [turn % 2 ? "read" : "search"], 10],
    ["a cycle of three", (turn) => ["read", { file: turn % 3 }], 15],
  ])("warns twice of %s, then stops it", async (_, callAt, turns) => {
    expect(await play(callAt)).toEqual({ ending: "loop_detected", turns, warnings: 2 });
  });

  it.each([
    ["reading 50 different files", (turn) => ["read", { file: turn }]],
    ["searching and reading in turn", (turn) => (turn % 2 ? ["read", { file: turn }] : ["search", { for: "x" }])],
    ["paging by cursor", (turn) => ["search", { cursor: turn }]],
    ["paging with a tool that says so", () => ["next_page"]],
    ["polling", () => ["poll"]],
    ["polling with waits between", (turn) => [turn % 2 ? "poll" : "wait"]],
  ])("stays quiet on %s", async (_, callAt) => {
    expect(await play(callAt)).toEqual({ ending: "completed", turns: 50, warnings: 0 });
  });

  it("forgets its warnings after progress", async () => {
    expect(await play((turn) => ["read", { file: Math.floor(turn / 4) }], { turns: 12 })).toEqual({
      ending: "completed",
      turns: 12,
      warnings: 6,
    });
  });

  it("can be switched off", async () => {
    expect((await play(() => ["read"], { loopDetection: false })).ending).toBe("completed");
  });
});
