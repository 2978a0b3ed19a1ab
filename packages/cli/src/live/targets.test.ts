import { defineAgent } from "@nonoka/core";
import { describe, expect, it } from "vitest";
import { targetsOf } from "./targets.js";

describe("the models of a live check", () => {
  it("are asked with the agent's settings, but none that could spend past the limits", () => {
    const agent = defineAgent({
      name: "desk",
      model: ["a/one", "b/two"],
      reasoningEffort: "high",
      maxTokens: 64_000,
      providerOptions: { a: { seed: 1, serviceTier: "priority", max_output_tokens: 90_000, n: 8 } },
      vendorTools: { a: [{ type: "web_search" }] },
    });
    expect(targetsOf([agent], 2000, () => ({})).map(({ settings }) => settings)).toEqual([
      { reasoningEffort: "high", maxTokens: 2000, providerOptions: { a: { seed: 1 } } },
      { reasoningEffort: "high", maxTokens: 2000 },
    ]);
  });

  it("are checked apart for agents whose settings differ", () => {
    const agents = [0, 1, 0].map((temperature, index) => defineAgent({ name: `a${index}`, model: "a/m", temperature }));
    expect(targetsOf(agents, 2000, () => ({})).map((target) => target.agents)).toEqual([["a0", "a2"], ["a1"]]);
  });
});
