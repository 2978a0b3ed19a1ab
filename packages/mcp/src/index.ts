export { type EditorVariables, parseMcpServers } from "./config/editor-json.js";
export type {
  McpServerConfig,
  McpToolSettings,
  RemoteServerConfig,
  StdioServerConfig,
} from "./config/server-config.js";
export { McpManager, type McpManagerOptions } from "./manager.js";
export type { McpServer, McpServerStatus } from "./server.js";
export { mcpToolName } from "./tools/names.js";
