export type { AgentReport, CheckReport } from "./check.js";
export type { AgentEntry, Config, LoadOptions, WorkflowEntry } from "./config.js";
export { loadConfig } from "./config.js";
export { loadPlan, type PlanEntry } from "./plans/plans.js";
