import { defineAgent, tool } from "@nonoka/core";
import { verifierRepair } from "@nonoka/extensions";
import { byTurn, crashTest, scriptedModel } from "@nonoka/testing";
import { expect, it } from "vitest";
import { base, lastText, setUp } from "../../test/support.js";

const evaluator = ({ answer }) => ({ passed: answer === "good", feedback: `Not ${answer}.` });

it("sends a failed answer back with the feedback", async () => {
  const { runner, model } = setUp(["bad", "good"]);
  const result = await runner.runReact(defineAgent({ ...base, extensions: [verifierRepair({ evaluator })] }), "Go");
  expect(result).toMatchObject({ status: "completed", data: "good" });
  expect(lastText(model.requests[1])).toBe("Not bad.");
});

it.each([
  [undefined, "Not c."],
  [0, "Not a."],
])("fails once repairs run out, with maxRepairs %s", async (maxRepairs, message) => {
  const agent = defineAgent({ ...base, extensions: [verifierRepair({ evaluator, maxRepairs })] });
  const result = await setUp(["a", "b", "c", "good"]).runner.runReact(agent, "Go");
  expect(result).toMatchObject({ status: "failed", termination: { reason: "extension_rejected", message } });
});

it("takes an agent and a tool as verifiers of the same answer", async () => {
  const judge = defineAgent({ name: "judge", model: "judge/demo" });
  const lint = tool({ name: "lint", description: "Lint.", execution: { readOnly: true }, run: evaluator });
  const extensions = [verifierRepair({ evaluator: judge }), verifierRepair({ evaluator: lint, name: "lint" })];
  const model = scriptedModel(["bad", "good"]);
  const verdicts = ['{"passed":false,"feedback":"Rude."}', '{"passed":true,"feedback":""}'];
  const { runner } = setUp([], { providers: [model, scriptedModel(verdicts, { name: "judge" })] });

  expect(await runner.runReact(defineAgent({ ...base, extensions }), "Go")).toMatchObject({ data: "good" });
  expect(lastText(model.requests[1])).toBe("Rude.\n\nNot bad.");
});

it("allows no extra repair, wherever the process dies", async () => {
  const { crashPoints } = await crashTest(() => ({
    agent: defineAgent({ ...base, extensions: [verifierRepair({ evaluator })] }),
    providers: [scriptedModel(byTurn(["a", "b", "c", "good"]))],
    prompt: "Go",
    effects: () => [],
    verify: (result) => expect(result).toMatchObject({ termination: { message: "Not c." } }),
  }));
  expect(crashPoints).toBeGreaterThan(10);
});

it("refuses bad options when it is made", () => {
  expect(() => verifierRepair({ evaluator, maxRepairs: -1 })).toThrow("maxRepairs must be a whole number");
  expect(() => verifierRepair({} as never)).toThrow('needs an "evaluator"');
});
