import { join } from "node:path";
import { loadPlan } from "@nonoka/config";
import { expect, it } from "vitest";
import { folderWith, mistakeIn, project } from "../../test/project.js";

const planWith = (id: string) => `plans:\n  p: { steps: [{ id: a, tool: t, args: { id: ${id} } }] }`;

it.each([
  planWith("9007199254740993"),
  planWith("-9007199254740993"),
  planWith("+9007199254740993.0"),
  planWith("0x20000000000001"),
  "defaults:\n  provider_options: { openai: { seed: 9007199254740993 } }",
  "agent:\n  output: { const: 9007199254740993 }",
])("an integer that would be rounded is a mistake: %s", async (yaml) => {
  expect(await mistakeIn(yaml)).toMatch(/^nonoka.yaml:2: .*would be rounded. Put quotes around it/);
});

it("the same goes for a plan file in JSON", async () => {
  const { folder } = folderWith({ "p.json": '{"steps":[{"id":"a","tool":"t","args":{"maximum":9007199254740993}}]}' });
  await expect(loadPlan(join(folder, "p.json"))).rejects.toThrow("would be rounded");
});

it("a large integer is kept where it is quoted, exact or a key", async () => {
  const { config } = await project(planWith('["9007199254740993", 9007199254740991, { 9007199254740993: 1 }]'));
  expect((await config.plans.p?.build())?.steps[0]?.args).toEqual({
    id: ["9007199254740993", 9007199254740991, { "9007199254740993": 1 }],
  });
});

it("a schema may have the bounds of a 64-bit integer", async () => {
  const { agent } = await project("agent: { output: { type: integer, maximum: 9223372036854775807 } }");
  expect((await agent()).output?.jsonSchema.maximum).toBe(2 ** 63);
});
