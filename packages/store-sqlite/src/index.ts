export type { SqliteOptions } from "./database/connection.js";
export { sqliteStore } from "./sessions/sqlite-store.js";
