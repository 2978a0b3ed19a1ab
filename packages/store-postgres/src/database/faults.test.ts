import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { Runner } from "@nonoka/runtime";
import { checkPostgres, migratePostgres, postgresStore } from "@nonoka/store-postgres";
import { calls, scriptedModel } from "@nonoka/testing";
import pg from "pg";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { freePort } from "../../../store-redis/test/free-port.js";
import { failure, openOn } from "../../test/fixtures.js";
import { hasPostgres, startPostgres, USER } from "../../test/postgres-server.js";

it.each([
  [{}, "either a url or a pool"],
  [{ url: "redis://127.0.0.1" }, "must look like"],
  [{ url: "postgres://app:pass/word@127.0.0.1/shop" }, "percent-encoded"],
  [{ pool: new pg.Client() }, "not a Client"],
  [{ url: "postgres://127.0.0.1", schema: 'a"; DROP' }, "lower-case"],
  [{ url: "postgres://127.0.0.1", retention: 5 }, "not an option"],
  [{ url: "postgres://127.0.0.1", retentionMs: 0 }, "whole number"],
])("refuses bad options (%#)", (options, fault) => {
  expect(() => postgresStore(options)).toThrow(fault);
});

describe.skipIf(!hasPostgres)("a server that cannot be used", () => {
  let server = {};
  beforeAll(async () => {
    server = await startPostgres();
  });
  afterAll(() => server.stop());

  async function own(options) {
    const other = await startPostgres(options);
    onTestFinished(() => other.stop());
    return other;
  }

  async function set(name, value) {
    await server.sql(`ALTER SYSTEM SET ${name} = ${value}`);
    await server.sql("SELECT pg_reload_conf()");
    await expect.poll(async () => (await server.sql(`SHOW ${name}`))[0][name], { timeout: 20_000 }).toBe(value);
  }

  it("is named with its fault and never its password: unreachable, a wrong password, no database, another encoding", async () => {
    await server.sql("CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0");
    for (const [url, fault] of [
      [server.url.replace(server.port, await freePort()), "ECONNREFUSED"],
      [server.url.replace("secret", "secret2"), "refused the login"],
      [server.url.replace(/postgres$/, "none"), "no such database"],
      [server.url.replace(/postgres$/, "latin"), "UTF8"],
    ]) {
      for (const error of [await failure(openOn({ url }).start("s")), await failure(checkPostgres({ url }))]) {
        expect(error).toMatchObject({
          code: "store_unavailable",
          message: expect.stringMatching(`127.0.0.1:.*${fault}`),
        });
        expect(error.message).not.toContain("secret");
      }
    }
  });

  it("is migrated once when many start together", async () => {
    const results = await Promise.all(
      Array.from({ length: 12 }, (_, index) => openOn({ url: server.url, schema: "together" }).start(`s${index}`)),
    );
    expect(new Set(results.map(({ status }) => status))).toEqual(new Set(["completed"]));
    expect(await migratePostgres({ url: server.url, schema: "together" })).toEqual({ from: 1, to: 1 });
  });

  it("serves a role that cannot create tables, once another has migrated for it", async () => {
    await server.sql(`CREATE ROLE "App" LOGIN PASSWORD 'pw'`);
    const { start } = openOn({ url: server.url.replace("postgres:secret", "App:pw"), schema: "granted" });
    const admin = { url: server.url, schema: "granted" };
    const denied = { code: "store_unavailable", message: expect.stringContaining("nonoka migrate") };
    expect(await failure(start("s"))).toMatchObject(denied);
    expect((await failure(migratePostgres({ ...admin, grantTo: "app" }))).message).toContain('no role "app"');
    expect(await migratePostgres(admin)).toEqual({ from: 0, to: 1 });
    expect(await failure(start("s"))).toMatchObject(denied);
    await migratePostgres({ ...admin, grantTo: "App" });
    expect((await start("s")).status).toBe("completed");

    const app = { url: server.url.replace("postgres:secret", "App:pw"), schema: "granted" };
    expect(await checkPostgres(app)).toEqual([]);
    await server.sql('REVOKE INSERT ON granted.records FROM "App"');
    expect((await failure(checkPostgres(app))).message).toContain("INSERT on records");
    expect((await failure(migratePostgres({ ...app, grantTo: "App" }))).message).toContain("the role that owns");
  });

  it("leaves no statement waiting on the server after its timeout", async () => {
    const { store } = openOn({ url: server.url, schema: "locked", timeoutMs: 1000 });
    await store.describe("s");
    const holder = new pg.Client(server.url);
    await holder.connect();
    onTestFinished(() => holder.end());
    await holder.query("BEGIN; LOCK locked.sessions");
    expect((await failure(store.describe("s"))).code).toBe("store_unavailable");
    await expect.poll(() => server.sql("SELECT pid FROM pg_locks WHERE NOT granted"), { timeout: 10_000 }).toEqual([]);
  });

  it("leaves a newer schema as it is, even if it was open before", async () => {
    const options = { url: server.url, schema: "newer" };
    const { start } = openOn(options);
    await start("s");
    await server.sql("UPDATE newer.schema_version SET version = 2");
    for (const work of [
      () => start("t"),
      () => openOn(options).runner.listSessions(),
      () => migratePostgres(options),
      () => checkPostgres(options),
    ])
      expect((await failure(work())).code).toBe("format_too_new");
    expect(await server.sql("SELECT id FROM newer.sessions")).toEqual([{ id: "s" }]);
  });

  it("leaves another program's table alone, and notices lost records", async () => {
    await server.sql("CREATE SCHEMA taken; CREATE TABLE taken.records (mine text)");
    expect((await failure(openOn({ url: server.url, schema: "taken" }).start("s"))).code).toBe("store_corrupt");
    expect(await server.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'taken'")).toEqual([
      { tablename: "records" },
    ]);

    const { runner, start } = openOn({ url: server.url, schema: "lossy" });
    await start("s");
    await server.sql("DELETE FROM lossy.records WHERE seq = 3; UPDATE lossy.sessions SET summary = '{'");
    expect((await failure(runner.getSession("s"))).code).toBe("store_corrupt");
    expect((await runner.listSessions()).sessions).toMatchObject([{ id: "s", agent: "shop", damaged: true }]);
    expect(await runner.deleteSession("s")).toBe(true);
  });

  it.each(["fsync", "full_page_writes", "synchronous_commit"])(
    "is refused while %s is off, unless it is taken on trust",
    async (name) => {
      const { url } = server;
      const { start } = openOn({ url });
      await start(`before ${name}`);
      await set(name, "off");
      onTestFinished(() => set(name, "on"));
      expect(await checkPostgres({ url })).toEqual([expect.stringContaining(`Set ${name} = on`)]);
      for (const each of [start, openOn({ url }).start])
        expect(await failure(each(name))).toMatchObject({
          code: "store_not_durable",
          message: expect.stringContaining(name),
        });
      expect((await openOn({ url, assumeDurable: true }).start(`trusted ${name}`)).status).toBe("completed");
      await set(name, "on");
      expect([await checkPostgres({ url }), (await start(name)).status]).toEqual([[], "completed"]);
    },
  );

  it("can be read but not written if it is a replica", async () => {
    await openOn({ url: server.url, schema: "copied" }).start("s");
    const { url } = await own({ primary: server });
    const { runner, start } = openOn({ url, schema: "copied" });
    expect((await runner.getSession("s")).answer).toBe("Done.");
    for (const work of [
      () => start("t"),
      () => openOn({ url, schema: "absent" }).start("t"),
      () => checkPostgres({ url }),
    ])
      expect((await failure(work())).code).toBe("store_read_only");
  });

  it("gives up on one that is frozen, and goes on once it thaws", async () => {
    const { start, runner } = openOn({ url: server.url, timeoutMs: 1000 });
    await start("thawed");
    server.signal("SIGSTOP");
    const errors = await Promise.all([start("a"), runner.listSessions()].map(failure)).finally(() =>
      server.signal("SIGCONT"),
    );
    expect(errors.map(({ code }) => code)).toEqual(["store_unavailable", "store_unavailable"]);
    expect((await start("b")).status).toBe("completed");
  });

  it("keeps the result of a tool during which it was killed, with the user's pool", async () => {
    const killed = await own();
    const pool = new pg.Pool({ connectionString: killed.url });
    let [runs, restarting] = [0];
    const { agent } = openOn({ pool }, async () => {
      await killed.kill();
      restarting = killed.restart();
      return ++runs;
    });
    const runner = new Runner({
      providers: [scriptedModel([calls("pay"), "Done."])],
      checkpoint: postgresStore({ pool }),
      writeRetryMs: 50_000,
    });
    expect([(await runner.runReact(agent, "Go")).status, runs]).toEqual(["completed", 1]);
    await Promise.all([restarting, runner.close()]);
    expect((await pool.query("SELECT 1 AS one")).rows).toEqual([{ one: 1 }]);
    await pool.end();
  });

  it("says that its disk is full, loses nothing, and still deletes", async ({ skip }) => {
    skip(
      !USER || spawnSync("unshare", ["-m", "true"]).status !== 0,
      "Only root can give Postgres a small disk of its own.",
    );
    const mount =
      'mkdir -p "$0" && mount -t tmpfs -o "size=2m,mode=700,uid=$1" tmpfs "$0" && uid=$1 gid=$2 && shift 2 && exec setpriv --reuid=$uid --regid=$gid --clear-groups "$@"';
    const small = await own({
      wrapper: (folder) => ["unshare", "-m", "sh", "-c", mount, join(folder, "small"), `${USER.uid}`, `${USER.gid}`],
    });
    await small.sql(`CREATE TABLESPACE small LOCATION '${join(small.folder, "small")}'`);
    await small.sql("ALTER DATABASE postgres SET default_tablespace = small");
    const { runner, start } = openOn({ url: small.url });
    const noise = () => Buffer.from(crypto.getRandomValues(new Uint8Array(60_000))).toString("base64");
    let stored = 0;
    const error = await failure(
      (async () => {
        for (; stored < 100; stored++) await start(`s${stored}`, noise(), { requestId: "r" });
      })(),
    );
    expect([error.code, stored > 3]).toEqual(["store_full", true]);
    for (let index = 0; index < stored; index++) expect((await runner.getSession(`s${index}`)).answer).toBe("Done.");
    expect(await runner.deleteSession("s0")).toBe(true);
  });
});
