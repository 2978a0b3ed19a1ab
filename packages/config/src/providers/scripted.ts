import type { ModelProvider } from "@nonoka/core";
import type { Script } from "@nonoka/testing";
import type { Place } from "../file/place.js";
import { importValue, kind } from "../modules/import-value.js";
import type { Modules } from "../modules/modules.js";
import { need } from "../modules/packages.js";
import type { ScriptedSpec } from "../schema/providers.js";

const SCRIPT = kind<Script>(
  "a function or a list of replies",
  (value) => typeof value === "function" || Array.isArray(value),
);

export async function createScripted(
  modules: Modules,
  { replies, script }: ScriptedSpec,
  place: Place,
): Promise<ModelProvider> {
  if (replies && script) throw place.error(`Give "replies" or "script", not both.`);
  const { scriptedModel, byTurn, calls } = await need("@nonoka/testing", place);
  if (script) return scriptedModel(await importValue(modules, { import: script }, SCRIPT, place.at("script")));
  const turns = (replies ?? []).map((reply) => (typeof reply === "string" ? reply : calls(reply.call, reply.args)));
  return scriptedModel(byTurn(turns));
}
