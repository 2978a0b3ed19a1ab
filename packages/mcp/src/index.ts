export { type McpEntryProblem, type ParseMcpServersOptions, parseMcpServers } from "./config/editor-json.js";
export type { EditorVariables } from "./config/editor-variables.js";
export type {
  McpServerConfig,
  McpToolSettings,
  RemoteServerConfig,
  StdioServerConfig,
} from "./config/server-config.js";
export { McpManager, type McpManagerOptions } from "./manager.js";
export type { McpServer, McpServerStatus } from "./server.js";
export { mcpToolName } from "./tools/names.js";
