export type { SqliteOptions } from "./database/options.js";
export { sqliteMemory } from "./memory/sqlite-memory.js";
export { sqliteStore } from "./sessions/sqlite-store.js";
export { eraseToolKeys } from "./tools/erase-tool-keys.js";
export { type PruneOptions, pruneToolKeys } from "./tools/prune-tool-keys.js";
export type { Transaction } from "./tools/tool-transaction.js";
export {
  type TransactionalToolOptions,
  type TransactionContext,
  transactionalTool,
} from "./tools/transactional-tool.js";
