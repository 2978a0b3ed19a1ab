// This folder is outside the workspace, so it takes the built packages by their paths.
export { tool, workflow } from "../../packages/core/dist/index.js";
export { Runner } from "../../packages/runtime/dist/index.js";
export { postgresStore, transactionalTool } from "../../packages/store-postgres/dist/index.js";
