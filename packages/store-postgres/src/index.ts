export { checkPostgres } from "./database/check-postgres.js";
export { type MigrateOptions, migratePostgres } from "./database/migrate-postgres.js";
export type { PostgresOptions } from "./database/options.js";
export { type PostgresStoreOptions, postgresStore } from "./sessions/postgres-store.js";
