export type { SessionRef } from "@nonoka/runtime";
export type { Caller, Customer, Operator, Staff } from "./access/callers.js";
export type { Limits } from "./access/limits.js";
export { connectMcp, type McpConnection, type McpConnectionOptions } from "./mcp/connection.js";
export type { McpOptions, RunQueue, ServerOptions } from "./options.js";
export { type Listener, type ServeOptions, serve } from "./serve.js";
export { createServer, type NonokaServer } from "./server.js";
export { type StudioOptions, serveStudio } from "./studio/serve-studio.js";
