import { type Agent, externalTool, type ToolSource, type Workflow } from "@nonoka/core";
import { isCapability } from "@nonoka/core/internal";
import { agentTool, workflowTool } from "@nonoka/runtime";
import type { Place } from "../file/place.js";
import type { McpServers } from "../mcp/mcp-servers.js";
import { importValue, isToolSource, kind, splitReference } from "../modules/import-value.js";
import type { Modules } from "../modules/modules.js";
import type { ToolSpec } from "../schema/agent.js";

const TOOLS = kind<ToolSource | ToolSource[]>("a tool made by tool(), a list of tools or a registry", (value) =>
  [value].flat().every(isToolSource),
);

export interface ToolOrigins {
  modules: Modules;
  mcp: McpServers;
  agentNamed(name: string): Promise<Agent>;
  workflowNamed(name: string, place: Place): Promise<Workflow>;
}

/** The tools that one entry under `tools` stands for. */
export async function loadTools(
  source: ToolSpec,
  place: Place,
  { modules, mcp, agentNamed, workflowNamed }: ToolOrigins,
): Promise<ToolSource[]> {
  if ("mcp" in source) return [await mcp.start(source.mcp, place)];
  if ("agent" in source) {
    const { agent, ...options } = source;
    return place.blame(async () => [agentTool(await agentNamed(agent), options)]);
  }
  if ("workflow" in source) {
    const { workflow, ...options } = source;
    return place.blame(async () => [workflowTool(await workflowNamed(workflow, place), options)]);
  }
  if ("external" in source) {
    const { external, ...options } = source;
    return place.blame(() => [externalTool({ name: external, ...options })]);
  }
  const { specifier, name } = splitReference(source.import);
  if (name || source.options) return [await importValue(modules, source, TOOLS, place)].flat();

  const tools = Object.values(await modules.load(specifier, place))
    .flat()
    .filter(isCapability);
  if (tools.length > 0) return [...new Set(tools)];
  throw place.error(
    `${specifier} exports no tools. Export one made by tool(), or name an export: "${specifier}:NAME".`,
  );
}
