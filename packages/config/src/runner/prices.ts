import type { ModelCatalog } from "@nonoka/core";
import { catalogOf } from "@nonoka/core/internal";
import { type Declaration, type Declarations, modelsOf, teamOf } from "../agents/declarations.js";
import { isInstalled, need } from "../modules/packages.js";
import type { Project } from "../project.js";

/** The maintained catalog wherever it is installed, under the file's own prices. */
export async function createCatalog({ spec, place }: Project): Promise<ModelCatalog> {
  const { prices, priceAliases } = spec.runner;
  if (!priceAliases && !isInstalled("@nonoka/extensions")) return catalogOf(prices);
  const at = place.at("runner", "price_aliases");
  const { modelCatalog } = await need("@nonoka/extensions", at);
  // A provider with no address of its own is its vendor under another name.
  const vendors = Object.entries(spec.providers).flatMap(([name, provider]) =>
    "type" in provider && provider.type !== "scripted" && !provider.baseUrl ? [[name, provider.type]] : [],
  );
  return at.blame(() =>
    modelCatalog({ overrides: prices, aliases: { ...Object.fromEntries(vendors), ...priceAliases } }),
  );
}

/** A cost cap counts the spend of sub-agents too. */
export async function assertPriced(project: Project, declarations: Declarations, agent: Declaration): Promise<void> {
  if (agent.spec.runtimeLimits?.maxCostUsd === undefined) return;
  const catalog = await createCatalog(project);
  for (const { model, place } of teamOf(declarations, agent).flatMap(modelsOf)) {
    if (catalog.costUsd(model, { inputTokens: 1, outputTokens: 1 }) !== undefined) continue;
    const install = isInstalled("@nonoka/extensions") ? "" : " For known models, run: npm install @nonoka/extensions";
    throw place.error(
      `Agent "${agent.name}" has max_cost_usd, but "${model}" has no price. ` +
        `Under runner.prices, add "${model}": { input, output }, in dollars per million tokens.${install}`,
    );
  }
}
