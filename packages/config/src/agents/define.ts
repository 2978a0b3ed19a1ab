import {
  type Agent,
  type Awaitable,
  type Capability,
  defineAgent,
  type JsonSchema,
  type LoopExtension,
  redact,
  type Skill,
} from "@nonoka/core";
import { isObject } from "@nonoka/core/internal";
import type { MemoryScope } from "@nonoka/extensions";
import { readText } from "../file/read.js";
import { aFunction, importValue, kind } from "../modules/import-value.js";
import type { Modules } from "../modules/modules.js";
import { need } from "../modules/packages.js";
import type { Project } from "../project.js";
import type { AgentSpec } from "../schema/agent.js";
import { approvalRule } from "./approval.js";
import type { Declaration } from "./declarations.js";
import { BY_PROVIDER, modelSettingsOf } from "./model-settings.js";
import { steeringOf } from "./steering.js";

type Prompt = string | ((deps: unknown) => Awaitable<string>);

const PROMPT = kind<Prompt>("text or a function", (value) => typeof value === "string" || typeof value === "function");
const SCHEMA = kind<JsonSchema>(
  "a zod 4 schema or a JSON Schema",
  (value) => isObject(value) && ("_zod" in value || !("safeParse" in value)),
);

export interface Defined {
  /** With everything but the tools that the file lists, which a reload replaces. */
  agent: Agent;
  skills: Skill[];
}

export async function define(
  { modules, warn }: Project,
  declaration: Declaration,
  agentNamed: (name: string) => Promise<Agent>,
  handoffs: Agent["handoffs"],
): Promise<Defined> {
  const { name, spec, place, placeOf } = declaration;
  for (const key of Object.keys(spec) as (keyof AgentSpec)[])
    if (!BY_PROVIDER.some((other) => other === key)) placeOf(key).requireVariables();
  const { memory: _memory, readResult: _readResult, askUser: _askUser, verifier: _verifier, output, ...rest } = spec;
  const { toolChoice: _toolChoice, providerOptions: _providerOptions, vendorTools: _vendorTools, ...settings } = rest;
  const steering = await steeringOf(modules, declaration, agentNamed);
  const memory = await memoryOf(modules, declaration);
  const options = {
    ...settings,
    ...steering,
    name,
    handoffs,
    systemPrompt: await promptOf(modules, declaration),
    output:
      typeof output === "string" ? await importValue(modules, { import: output }, SCHEMA, placeOf("output")) : output,
    approval: await Promise.all(declaration.approval.map((each) => approvalRule(modules, each.rule, each.place))),
    tools: [...memory.tools, ...(await readerOf(declaration)), ...(await askerOf(declaration))],
    extensions: [...memory.extensions, ...steering.extensions],
    skills: await skillsOf(declaration, warn),
  };
  const agent = await place.blame(() => defineAgent(options));
  return { agent: Object.freeze({ ...agent, ...modelSettingsOf(declaration) }), skills: options.skills };
}

async function promptOf(modules: Modules, { spec: { systemPrompt = "" }, placeOf }: Declaration): Promise<Prompt> {
  if (typeof systemPrompt === "string") return systemPrompt;
  const place = placeOf("systemPrompt");
  if ("import" in systemPrompt) return importValue(modules, systemPrompt, PROMPT, place);
  return place.blame(() => readText(place.resolve(systemPrompt.file)));
}

async function readerOf({ spec, placeOf }: Declaration): Promise<Capability[]> {
  if (!spec.readResult) return [];
  const place = placeOf("readResult");
  const { readResult } = await need("@nonoka/extensions", place);
  return place.blame(() => [readResult(spec.readResult)]);
}

async function askerOf({ spec, placeOf }: Declaration): Promise<Capability[]> {
  if (!spec.askUser) return [];
  const place = placeOf("askUser");
  const { askUser } = await need("@nonoka/extensions", place);
  return place.blame(() => [askUser(spec.askUser)]);
}

async function skillsOf({ spec: { skills = [] }, placeOf }: Declaration, warn: Project["warn"]): Promise<Skill[]> {
  const loading = skills.map(async ({ path, lazy }, index) => {
    const place = placeOf("skills").at(index);
    const { loadSkills } = await need("@nonoka/extensions", place);
    const faults: string[] = [];
    const onError = ({ message }: Error): void => void faults.push(redact(message));
    const loaded = await place.blame(() => loadSkills(place.resolve(path), { lazy, onError }));
    if (loaded.length === 0) throw place.error(faults.join("\n"));
    for (const fault of faults) warn(place.error(fault).message);
    return loaded;
  });
  return (await Promise.all(loading)).flat();
}

async function memoryOf(
  modules: Modules,
  { spec: { memory }, placeOf }: Declaration,
): Promise<{ tools: Capability[]; extensions: LoopExtension[] }> {
  if (!memory) return { tools: [], extensions: [] };
  const place = placeOf("memory");
  const { memoryTools, recall } = await need("@nonoka/extensions", place);
  const scope =
    typeof memory.scope === "object"
      ? await importValue(modules, memory.scope, aFunction<MemoryScope>(), place.at("scope"))
      : memory.scope;
  const options = { scope, limit: memory.limit };
  return place.blame(() => ({
    tools: memory.tools ? memoryTools(options) : [],
    extensions: memory.recall ? [recall(options)] : [],
  }));
}
