import { defineAgent, textOf, tool } from "@nonoka/core";
import { readResult } from "@nonoka/extensions";
import { calls, crashTest, scriptedModel } from "@nonoka/testing";
import { expect, it } from "vitest";
import { base, lastText, setUp } from "../../test/support.js";

/** Reads from the start of a shortened result to its end, by what the marker and the pages say. */
function pageThrough({ messages }) {
  const [dumped, ...pages] = messages.filter(({ role }) => role === "tool").map(textOf);
  if (dumped === undefined) return calls("dump");
  const callId = /left out of the result of call (\S+)/.exec(dumped)?.[1];
  const offset = pages.length === 0 ? 0 : /Read on from offset (\d+)\.\]$/.exec(pages.at(-1))?.[1];
  if (offset !== undefined) return calls("read_result", { callId, offset: Number(offset) });
  return pages.map((page) => page.slice(0, page.lastIndexOf("\n[Characters"))).join("");
}

function reader(text: string, maxToolResultBytes?: number, onRun = () => {}) {
  const dump = tool({
    name: "dump",
    description: "Dump.",
    execution: { idempotent: true },
    run: () => onRun() ?? text,
  });
  const tools = [dump, readResult({ pageBytes: maxToolResultBytes })];
  return defineAgent({ ...base, tools, maxToolResultBytes, maxTurns: null, maxSteps: null });
}

it.each([
  ["English", "The same line again.\n".repeat(9000), undefined],
  ["Chinese and emoji", "退款😀a".repeat(900), 1000],
])("gives all of a shortened %s result, in pages that are not shortened", async (_, text, limit) => {
  let runs = 0;
  const result = await setUp(pageThrough).runner.runReact(
    reader(text, limit, () => void runs++),
    "Go",
  );
  expect(result).toMatchObject({ status: "completed", data: text });
  expect(runs).toBe(1);
});

it("reads the same text, wherever the process dies", async () => {
  const text = "0123456789".repeat(60);
  const { crashPoints } = await crashTest(() => ({
    agent: reader(text, 400),
    providers: [scriptedModel(pageThrough)],
    prompt: "Go",
    effects: () => [],
    verify: (result) => expect(result).toMatchObject({ data: text }),
  }));
  expect(crashPoints).toBeGreaterThan(10);
});

it("tells the model of an unknown call and of an offset past the end", async () => {
  const { runner, model } = setUp([
    calls("dump"),
    ({ messages }) => calls("read_result", { callId: messages.at(-1).callId, offset: 6 }),
    calls("read_result", { callId: "nope" }),
    "Done.",
  ]);
  await runner.runReact(reader("short"), "Go");
  expect(lastText(model.requests[2])).toContain("has only 5 characters");
  expect(lastText(model.requests[3])).toContain('No call with the id "nope"');
});
