import { toolsOf } from "@nonoka/core/internal";
import { describe, expect, it } from "vitest";
import { mistakeIn, project } from "../../test/project.js";

const withAgent = (settings: string, rest = "") => `
defaults: { model: scripted/demo }
agents:
  clerk: { description: Files. }
  agent: { ${settings} }
${rest}`;

const PLACES: Record<string, (by: string) => string> = {
  "a rule": (by) => withAgent(`tools: [./tools.ts], approval: [{ tool: refund, by: ${by} }]`),
  "a sub-agent": (by) => withAgent(`tools: [{ agent: clerk, needs_approval: { by: ${by} } }]`),
  "an external tool": (by) => withAgent(`tools: [{ external: ask, description: Ask., by: ${by} }]`),
  "an MCP tool": (by) =>
    withAgent(
      "tools: [mcp:shop]",
      `mcp: { shop: { command: none, tools: { pay: { needs_approval: { by: ${by} } } } } }`,
    ),
};

describe("by", () => {
  it("reaches rules, sub-agents and external tools", async () => {
    const tools = `./tools.ts, { agent: clerk, needs_approval: { by: lead, reason: Costly. } },
      { external: ask, description: Ask., by: owner, needs_approval: { by: lead } }`;
    const yaml = withAgent(`tools: [${tools}], approval: [{ tool: refund, by: "\${ROLE}" }]`);
    const agent = await (await project(yaml, {}, { ROLE: " manager " })).agent();

    expect(agent.approval).toEqual([{ tool: "refund", by: "manager" }]);
    expect(toolsOf(agent).get("clerk")?.needsApproval).toEqual({ by: "lead", reason: "Costly." });
    expect(toolsOf(agent).get("ask")).toMatchObject({ by: "owner", needsApproval: { by: "lead" } });
  });

  it.each(Object.keys(PLACES))("never comes out empty on %s", async (place) => {
    const yaml = PLACES[place];
    expect(await mistakeIn(yaml(`"\${ROLE}"`))).toContain("ROLE is not set");
    expect(await mistakeIn(yaml(`"\${ROLE}"`), {}, { ROLE: "" })).toContain("by: It is empty");
    expect(await mistakeIn(yaml(""))).toContain("by: This key has no value");
  });
});

it("passes max_media_bytes to the agent", async () => {
  const { agent } = await project(withAgent("runtime_limits: { max_media_bytes: 5000000 }"));
  expect((await agent()).runtimeLimits.maxMediaBytes).toBe(5_000_000);
});
