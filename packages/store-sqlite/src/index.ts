export type { SqliteOptions } from "./database/options.js";
export { sqliteMemory } from "./memory/sqlite-memory.js";
export { sqliteStore } from "./sessions/sqlite-store.js";
