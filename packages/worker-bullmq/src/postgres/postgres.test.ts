import { inspect } from "node:util";
import { describe, expect, it, onTestFinished } from "vitest";
import { hasPgBouncer, hasPostgres, sqlAt, startPgBouncer } from "../../../store-postgres/test/postgres-server.js";
import { postgresForTest } from "../../test/backends.js";
import { eventually, IDLE, setUp } from "../../test/fleet.js";
import { migrateQueue, runQueue } from "../index.js";

function queueAt(url: string, options = {}) {
  const queue = runQueue({ url, ...options });
  onTestFinished(() => queue.close());
  return queue;
}

/** A database, and a role that may only connect to it. */
async function withRole() {
  const server = await postgresForTest();
  const role = `app_${server.database}`;
  await server.sql(`CREATE ROLE ${role} LOGIN PASSWORD 'hunter2'`);
  return { server, role, url: server.url.replace("postgres:secret", `${role}:hunter2`) };
}

async function expectRefusal(url: string, text: string) {
  const error = await queueAt(url)
    .check()
    .catch((thrown) => thrown);
  expect(error).toMatchObject({ code: "queue_unavailable", message: expect.stringContaining(text) });
  expect(inspect(error)).not.toContain("hunter2");
}

describe.runIf(hasPostgres)("a queue on Postgres", () => {
  it("makes its tables once when many start together, whatever the database's isolation level", async () => {
    const { url, sql, database } = await postgresForTest();
    await sql(`ALTER DATABASE ${database} SET default_transaction_isolation = 'serializable'`);
    const queues = Array.from({ length: 8 }, () => queueAt(url, { schema: "jobs" }));
    await Promise.all(queues.map((queue) => queue.start("support", { prompt: "Hi", sessionId: "s" })));
    expect(await queues[0].counts()).toEqual({ ...IDLE, waiting: 8 });
    expect(await sql("SELECT DISTINCT schemaname FROM pg_stat_user_tables")).toEqual([{ schemaname: "jobs" }]);
    expect(await queueAt(url).counts()).toEqual(IDLE);
  });

  it("works for a role that cannot create tables, once they have been made and granted", async () => {
    const { server, role, url } = await withRole();
    await expectRefusal(url, "nonoka migrate --grant");
    await expect(migrateQueue({ url: server.url, grantTo: "nobody" })).rejects.toThrow('no role "nobody"');
    expect(await migrateQueue({ url: server.url, grantTo: role })).toMatchObject({ from: 0 });
    await server.sql(`REVOKE DELETE ON nonoka_queue.job FROM ${role}`);
    await expectRefusal(url, "nonoka migrate --grant");
    await expect(migrateQueue({ url, grantTo: role })).rejects.toThrow("the role that owns");
    await migrateQueue({ url: server.url, grantTo: role });
    const queue = queueAt(url);
    for (const ids of [{}, { sessionId: "s" }]) await queue.start("support", { prompt: "Hi", owner: "ann", ...ids });
    expect(await queue.erase({ owner: "ann", tenant: null })).toBe(2);
  });

  it("makes its tables in a schema that the role was given", async () => {
    const { server, role, url } = await withRole();
    await server.sql(`CREATE SCHEMA nonoka_queue AUTHORIZATION ${role}`);
    expect(await queueAt(url).counts()).toEqual(IDLE);
  });

  it("names a wrong password, a missing database and a newer schema", async () => {
    const { url, sql } = await postgresForTest();
    await expectRefusal(url.replace("secret", "hunter2"), "Check the user and the password");
    await expectRefusal(`${url}_missing`, "Create the database");
    await migrateQueue({ url });
    await sql("UPDATE nonoka_queue.migration SET min_client_version = 99");
    await expect(queueAt(url).check()).rejects.toMatchObject({ code: "format_too_new" });
  });

  it("sends the jobs that are on their way before it closes, and erases large ones", async () => {
    const { url } = await postgresForTest();
    const queue = queueAt(url);
    const starts = [1, 2, 3].map(() => queue.start("support", { prompt: "x".repeat(2 ** 20), owner: "ann" }));
    await Promise.all([...starts, queue.close()]);
    expect(await queueAt(url).erase({ owner: "ann", tenant: null })).toBe(3);
  });

  it("finishes a job whose run ends while the queue's tables cannot be used, and counts no failure", async () => {
    const releases = [];
    const replies = [() => new Promise((done) => releases.push(done))];
    const { server, queue, settled, errors } = await setUp(postgresForTest, { replies });
    await queue.start("support", { prompt: "Hi", sessionId: "s" });
    await eventually(() => releases.length).toBe(1);
    await server.sql("ALTER SCHEMA nonoka_queue RENAME TO away");
    releases[0]("Hi.");
    await eventually(() => errors.length).toBeGreaterThan(0);
    await server.sql("ALTER SCHEMA away RENAME TO nonoka_queue");
    expect((await settled("s")).answer).toBe("Hi.");
    expect(new Set(errors.map(({ message }) => message))).toEqual(new Set(["The worker could not use Postgres."]));
  });

  it.runIf(hasPgBouncer)("refuses transaction pooling, and leaves the pooler's connections as they were", async () => {
    const pooler = await startPgBouncer(await postgresForTest());
    onTestFinished(pooler.stop);
    await migrateQueue({ url: pooler.url });
    await expectRefusal(pooler.url, "reaches Postgres directly");
    for (const _ of [1, 2, 3])
      expect(await sqlAt(pooler.url, "SHOW search_path")).toEqual([{ search_path: '"$user", public' }]);
  });
});

it.each([
  [{ url: "postgres://app:hunter2/x@127.0.0.1:1/shop" }, /^(?!.*hunter2).*percent-encoded/],
  [{ url: "postgres://127.0.0.1:1", schema: 'a"b' }, "lower-case"],
  [{ url: "redis://127.0.0.1:1", schema: "jobs" }, "Only a queue on Postgres"],
])("refuses the options %j", (options, message) => {
  expect(() => runQueue(options)).toThrow(message);
});
