import { createJiti } from "jiti";

// The tests' server. It is TypeScript, which Node 20 does not load by itself.
const jiti = createJiti(import.meta.url);
export const { sqlAt, startPostgres } = await jiti.import("../../packages/store-postgres/test/postgres-server.ts");
export const { freePort } = await jiti.import("../../packages/store-redis/test/free-port.ts");

let databases = 0;

/** A database that no other trial uses: empty, or a copy of `template`. */
export async function createDatabase(server, template) {
  const name = `trial_${++databases}`;
  await server.sql(`CREATE DATABASE ${name} TEMPLATE ${template?.name ?? "template1"}`);
  const url = new URL(name, server.url).href;
  return { name, url, sql: (text) => sqlAt(url, text), drop: () => server.sql(`DROP DATABASE ${name} (FORCE)`) };
}
