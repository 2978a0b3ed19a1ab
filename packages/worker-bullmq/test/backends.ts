import { Redis } from "ioredis";
import pg from "pg";
import { afterAll, vi } from "vitest";
import { hasPostgres, sqlAt, startPostgres } from "../../store-postgres/test/postgres-server.js";
import { hasRedis, startCluster, startRedis } from "../../store-redis/test/redis-server.js";

async function redisForTest() {
  const redis = await startRedis();
  const remove = async (pattern: string) => redis.command("DEL", ...(await redis.command("KEYS", pattern)));
  return Object.assign(redis, {
    loseJobs: () => remove("nonoka:{queue}:*"),
    loseLocks: () => remove("nonoka:{queue}:*:lock"),
    setDurable: (isOn: boolean) => redis.command("CONFIG", "SET", "appendfsync", isOn ? "always" : "no"),
    /** The keys that have this text in their name or their value. */
    async placesWith(text: string) {
      const client = new Redis(redis.url);
      await client.config("SET", "rdbcompression", "no");
      const found = [];
      for (const key of await client.keys("*"))
        if (key.includes(text) || (await client.dumpBuffer(key))?.includes(text)) found.push(key);
      client.disconnect();
      return found;
    },
    async commandsDuring(during: () => Promise<unknown>) {
      const client = new Redis(redis.url);
      const monitor = await client.monitor();
      const commands = [];
      monitor.on("monitor", (_, args) => commands.push(args.join(" ")));
      await during();
      monitor.disconnect();
      client.disconnect();
      return commands;
    },
  });
}

let shared: ReturnType<typeof startPostgres> | undefined;
let databases = 0;
afterAll(async () => (await shared)?.stop());

/** A database of its own, on a server that the tests of one file share, since initdb is slow. */
export async function postgresForTest() {
  shared ??= startPostgres();
  const postgres = await shared;
  const database = `test_${databases++}`;
  await postgres.sql(`CREATE DATABASE ${database}`);
  const url = postgres.url.replace(/postgres$/, database);
  const sql = (text: string, values?: unknown[]) => sqlAt(url, text, values);
  return {
    ...postgres,
    url,
    sql,
    database,
    /** Leaves the server running for the next test. */
    stop: () => sql("SELECT 1").catch(postgres.restart),
    loseJobs: () => sql("DELETE FROM nonoka_queue.job"),
    loseLocks: () => sql("UPDATE nonoka_queue.job SET locked_until_ms = 0 WHERE state = 'active'"),
    async setDurable(isOn: boolean) {
      await sql(`ALTER SYSTEM SET synchronous_commit = ${isOn ? "on" : "off"}`);
      await sql("SELECT pg_reload_conf()");
    },
    /** The tables that have this text in a row. */
    async placesWith(text: string) {
      const tables = await sql(
        "SELECT schemaname || '.' || tablename AS name FROM pg_tables WHERE schemaname ~ '^nonoka'",
      );
      const searches = tables.map(
        ({ name }) => `SELECT '${name}' AS name FROM ${name} t WHERE strpos(t::text, $1) > 0`,
      );
      return (await sql(searches.join(" UNION "), [text])).map(({ name }) => name);
    },
    /** The queries that the queues in this process send meanwhile. */
    async commandsDuring(during: () => Promise<unknown>) {
      const query = vi.spyOn(pg.Pool.prototype, "query");
      await during();
      const commands = query.mock.calls.map((call) => JSON.stringify(call));
      query.mockRestore();
      return commands;
    },
  };
}

/** Each server that is installed, with the ways in which a test looks into it and breaks it. */
export const BACKENDS = [
  ...(hasRedis ? [{ name: "Redis", start: redisForTest, variants: [["a cluster", startCluster]] }] : []),
  ...(hasPostgres ? [{ name: "Postgres", start: postgresForTest, variants: [] }] : []),
];
