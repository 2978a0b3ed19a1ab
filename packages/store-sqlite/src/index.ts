export type { SqliteOptions } from "./database/connection.js";
export { sqliteMemory } from "./memory/sqlite-memory.js";
export { sqliteStore } from "./sessions/sqlite-store.js";
