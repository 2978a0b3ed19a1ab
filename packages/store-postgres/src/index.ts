export { checkPostgres } from "./database/check-postgres.js";
export { type MigrateOptions, migratePostgres } from "./database/migrate-postgres.js";
export type { PostgresOptions } from "./database/options.js";
export { postgresMemory } from "./memory/postgres-memory.js";
export { type PostgresStoreOptions, postgresStore } from "./sessions/postgres-store.js";
export { eraseToolKeys } from "./tools/erase-tool-keys.js";
export { type PruneOptions, pruneToolKeys } from "./tools/prune-tool-keys.js";
export type { Transaction } from "./tools/tool-transaction.js";
export {
  type TransactionalToolOptions,
  type TransactionContext,
  transactionalTool,
} from "./tools/transactional-tool.js";
