export type { AgentReport, CheckReport } from "./check.js";
export type { AgentEntry, Config, LoadOptions, WorkflowEntry } from "./config.js";
export { loadConfig } from "./config.js";
export type { McpLogin } from "./mcp/mcp-login.js";
export { loadPlan, type PlanEntry } from "./plans/plans.js";
export type { PostgresSchema } from "./runner/postgres-schemas.js";
export type { QueueEntry } from "./runner/servers.js";
