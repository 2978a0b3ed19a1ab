import type { Agent, Capability } from "@nonoka/core";
import { providerOf } from "@nonoka/core/internal";
import type { Project } from "../project.js";
import type { Providers } from "../providers/providers.js";
import { type Declaration, type Declarations, modelsOf } from "./declarations.js";
import { suggestTool } from "./rule-checks.js";

/** The settings that are written by provider. */
export const BY_PROVIDER = ["providerOptions", "vendorTools"] as const;

type ByProvider = (typeof BY_PROVIDER)[number];

/**
 * The settings that `defineAgent` cannot judge. The file's tools join an agent later, and a variable or an agent's own
 * `model` may rightly leave a provider's settings unused.
 */
export function modelSettingsOf(declaration: Declaration): Pick<Agent, "toolChoice" | ByProvider> {
  const { toolChoice, providerOptions, vendorTools } = declaration.spec;
  function inUse<Value>(key: ByProvider, all: Record<string, Value> = {}): Record<string, Value> | undefined {
    const used = Object.entries(all).filter(([name]) => usesProvider(declaration, name));
    for (const [name] of used) declaration.placeOf(key).at(name).requireVariables();
    return used.length > 0 ? Object.fromEntries(used) : undefined;
  }
  return {
    toolChoice,
    providerOptions: inUse("providerOptions", providerOptions),
    vendorTools: inUse("vendorTools", vendorTools),
  };
}

/** Settings under a misspelt provider would never be sent. */
export function assertProvidersKnown({ spec, placeOf }: Declaration, providers: Providers): void {
  for (const key of BY_PROVIDER)
    for (const name of Object.keys(spec[key] ?? {})) providers.assertKnown(name, placeOf(key).at(name));
}

export function assertToolChoiceFits({ name, spec, placeOf }: Declaration, tools: readonly Capability[]): void {
  const { toolChoice, vendorTools } = spec;
  const place = placeOf("toolChoice");
  if (toolChoice === "required" && tools.length === 0 && !vendorTools)
    throw place.error(`Agent "${name}" has no tool to call. Give it one, or set its tool_choice to auto.`);
  if (typeof toolChoice === "object" && !tools.some((tool) => tool.name === toolChoice.tool))
    throw place.error(`Agent "${name}" has no tool "${toolChoice.tool}". ${suggestTool(toolChoice.tool, tools)}`);
}

/** Such as settings under `openai` for a model on `local`, which is only of that type. */
export function warnOfUnsentSettings({ warn }: Project, declarations: Declarations): void {
  const agents = [...declarations.values()];
  for (const { spec, placeOf } of agents) {
    for (const key of BY_PROVIDER) {
      const names = Object.keys(spec[key] ?? {});
      // Settings under `defaults` need only reach some agent.
      const sharing = agents.filter((other) => other.spec[key] === spec[key]);
      if (names.length === 0 || sharing.some((agent) => names.some((name) => usesProvider(agent, name)))) continue;
      const problem = `These are not sent, since they apply to no model on ${names.join(" or ")}.`;
      warn(placeOf(key).error(`${problem} Put them under the name that stands before the "/" of the model.`).message);
    }
  }
}

function usesProvider(declaration: Declaration, name: string): boolean {
  return modelsOf(declaration).some(({ model }) => providerOf(model) === name);
}
