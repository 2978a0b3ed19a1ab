export { type ReadResultOptions, readResult } from "./context/read-result.js";
export { type SummariseOptions, summarise } from "./context/summarise.js";
export { type MemoryToolsOptions, memoryTools } from "./memory/memory-tools.js";
export { type RecallOptions, recall } from "./memory/recall.js";
export type { MemoryScope } from "./memory/scope.js";
export { type ModelCatalogOptions, type ModelOverride, modelCatalog } from "./prices/model-catalog.js";
export { type AskUserOptions, askUser } from "./questions/ask-user.js";
export type { ArgsPattern } from "./review/call-pattern.js";
export {
  type CommandOptions,
  commandPassed,
  completionRule,
  pathsChanged,
  type RuleOptions,
  toolSucceeded,
} from "./review/completion-rules.js";
export { type VerifierRepairOptions, verifierRepair } from "./review/verifier-repair.js";
export { type LoadSkillsOptions, loadSkills } from "./skills/load-skills.js";
