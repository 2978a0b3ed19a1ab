import { join } from "node:path";
import { loadPlan } from "@nonoka/config";
import { expect, it } from "vitest";
import { folderWith, mistakeIn, project } from "../../test/project.js";

const AGENT = "agent: { tools: ./tools.ts }\nplans:\n";
const STEPS = `steps:
      - { id: a, tool: look_up, args: { id: 7 } }
      - { id: b, tool: refund, args: { currency: { $step: a } }, depends_on: [a], on_error: skip }`;
const files = {
  "plan.yaml": STEPS,
  "plan.json": JSON.stringify({
    objective: "Pay",
    steps: [
      { id: "a", tool: "look_up", args: { id: 7 } },
      { id: "b", tool: "refund", dependsOn: ["a"] },
    ],
  }),
  "plan.ts": `import { plan } from "@nonoka/core"; import { lookUp, refund } from "./tools.js";
    export const pay = plan("Pay").step("a", lookUp, { id: 7 }).step("b", refund, {}, { dependsOn: ["a"] }).build();`,
};

it.each([`\n    ${STEPS}`, "./plan.yaml", "./plan.json", "{ import: ./plan.ts:pay }"])(
  "runs a named plan: %j",
  async (entry) => {
    const { config, agent } = await project(`${AGENT}  pay: ${entry}`, files);
    const plan = (await config.plans.pay?.build()) ?? expect.unreachable();
    expect(plan.layers).toEqual([["a"], ["b"]]);
    const result = await (await config.runner.build()).runPlan(await agent(config.plans.pay?.agent), plan);
    expect(result).toMatchObject({ data: { a: "order 7", b: "refunded" } });
  },
);

it("points at the step that is wrong, in whichever file", async () => {
  expect(await mistakeIn(`${AGENT}  pay:\n    ${STEPS.replace("refund", "refnd")}`)).toMatch(
    /^nonoka.yaml:6: .*Did you mean "refund"/,
  );
  expect(await mistakeIn(`${AGENT}  pay: ./p.yaml`, { "p.yaml": STEPS.replace("[a]", "[z]") })).toMatch(
    /^p.yaml:3: .*Step "b"/,
  );
});

it("points at an unknown tool in the plan's own file", async () => {
  expect(await mistakeIn(`${AGENT}  pay: ./p.yaml`, { "p.yaml": STEPS.replace("refund", "refnd") })).toMatch(
    /^p.yaml:3: .*Did you mean "refund"/,
  );
});

it("reads a step's keys in either spelling, and what toJSON writes", async () => {
  const { folder, write } = folderWith({
    "p.yaml": `steps:
  - { id: a, tool: t, timeoutMs: 5, on_error: Skip, retry: { maxRetries: 1, initial_delay_ms: 2 } }
  - { id: b, tool: t, dependsOn: a, args: { dependsOn: "\${HOME}" } }`,
  });
  const plan = await loadPlan(join(folder, "p.yaml"));
  expect(plan.toJSON()).toEqual({
    objective: "p.yaml",
    steps: [
      { id: "a", tool: "t", args: {}, timeoutMs: 5, onError: "skip", retry: { maxRetries: 1, initialDelayMs: 2 } },
      { id: "b", tool: "t", dependsOn: ["a"], args: { dependsOn: `\${HOME}` } },
    ],
  });
  write("p.json", JSON.stringify(plan));
  expect((await loadPlan(join(folder, "p.json"))).toJSON()).toEqual(plan.toJSON());
});

it.each([
  ["{ id: b, tool: t, dependsOn: [a], timeout: 5 }", /p.yaml:3: steps\[1\].timeout: .*Did you mean "timeout_ms"/],
  ["{ id: b, tool: t, dependsOn: [a], depends_on: [] }", /p.yaml:3: steps\[1\].dependsOn: /],
  ["{ id: a, tool: t }", /p.yaml:3: .*appears twice/],
])("loadPlan gives the line of %s", async (step, message) => {
  const { folder } = folderWith({ "p.yaml": `steps:\n  - { id: a, tool: t }\n  - ${step}` });
  await expect(loadPlan(join(folder, "p.yaml"))).rejects.toThrow(message);
});

it.each([
  [`{ "steps": [\n{ "id": "a", "tool": "t", "args": { "n": NaN } }] }`, /p.json:2: This is not JSON/],
  [`// Mine\n{"steps":[]}`, /p.json:1: This kind of comment/],
])("a JSON file is held to JSON's values: %j", async (text, message) => {
  await expect(loadPlan(join(folderWith({ "p.json": text }).folder, "p.json"))).rejects.toThrow(message);
});
