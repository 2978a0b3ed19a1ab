export { fileTokenStore } from "./auth/file-token-store.js";
export type { McpLogoutResult } from "./auth/logout.js";
export type { McpLoginOptions } from "./auth/loopback.js";
export type { McpTokenStore } from "./auth/token-store.js";
export { type McpEntryProblem, type ParseMcpServersOptions, parseMcpServers } from "./config/editor-json.js";
export type { EditorVariables } from "./config/editor-variables.js";
export type { McpOAuthConfig } from "./config/oauth-config.js";
export type {
  McpHeaders,
  McpServerConfig,
  McpToolSettings,
  RemoteServerConfig,
  StdioServerConfig,
} from "./config/server-config.js";
export { McpManager, type McpManagerOptions } from "./manager.js";
export type { McpServer, McpServerStatus } from "./server.js";
export { mcpToolName } from "./tools/names.js";
