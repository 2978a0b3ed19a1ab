import { expect, it } from "vitest";
import { mistakeIn, project } from "../../test/project.js";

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
