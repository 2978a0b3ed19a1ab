export type { Caller } from "./access/auth.js";
export type { Limits } from "./access/limits.js";
export type { RunQueue, ServerOptions, SessionRef } from "./options.js";
export { type Listener, type ServeOptions, serve } from "./serve.js";
export { createServer, type NonokaServer } from "./server.js";
export { type StudioOptions, serveStudio } from "./studio/serve-studio.js";
