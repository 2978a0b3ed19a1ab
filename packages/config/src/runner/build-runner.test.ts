import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { hasPostgres, startPostgres } from "../../../store-postgres/test/postgres-server.js";
import { hasRedis, startRedis } from "../../../store-redis/test/redis-server.js";
import { mistakeIn, project } from "../../test/project.js";

const DEMO = "agent: { model: scripted/demo }\n";

it.each([
  ["", ".nonoka/sessions.db"],
  ["runner: { checkpoint: ./data/runs.db }", "data/runs.db"],
])("keeps sessions beside the file: %j", async (runner, file) => {
  const { config, folder, run } = await project(DEMO + runner);
  const { sessionId } = await run();
  expect(existsSync(join(folder, file))).toBe(true);
  expect(await (await config.runner.build()).getSession(sessionId)).toMatchObject({ status: "completed" });
  expect(config.queue).toBeUndefined();
});

it.each(["Memory", '{ import: "@nonoka/runtime:memoryStore" }'])(
  "writes no database with checkpoint: %s",
  async (store) => {
    const { folder, run } = await project(`${DEMO}runner: { checkpoint: ${store} }`);
    expect((await run()).status).toBe("completed");
    expect(existsSync(join(folder, ".nonoka/sessions.db"))).toBe(false);
  },
);

it("check reports a store that cannot be used, or that keeps nothing", async () => {
  expect(await mistakeIn(`${DEMO}runner: { checkpoint: ./tools.ts }`)).toMatch(/:2: runner.checkpoint: .*tools.ts/);
  const { config } = await project(`${DEMO}runner: { checkpoint: memory }`);
  expect((await config.check()).warnings).toEqual([expect.stringContaining("Sessions are lost")]);
});

it.runIf(hasRedis)("runs on Redis", async () => {
  const redis = await startRedis();
  onTestFinished(() => redis.stop());
  const { config, run } = await project(`${DEMO}runner: { checkpoint: "${redis.url}" }`);
  const { sessionId } = await run();
  expect(await redis.command("KEYS", `*${sessionId}*`)).not.toEqual([]);
  expect(config.queue).toEqual({ url: redis.url });
  expect((await config.check()).warnings).toEqual([]);
  expect((await project(`${DEMO}queue: ${redis.url}`)).config.queue).toEqual({ url: redis.url });
});

it.runIf(hasRedis)("refuses a Redis that can lose sessions or memories, unless assume_durable is set", async () => {
  const { url, stop } = await startRedis({ aof: false });
  onTestFinished(stop);
  for (const key of ["checkpoint", "memory"]) {
    const refusal = new RegExp(`runner.${key}: .*Set appendonly yes.*assume_durable: true`, "s");
    expect(await mistakeIn(`${DEMO}runner: { ${key}: { url: "${url}", assume_durable: false } }`)).toMatch(refusal);
  }
  const { config, run } = await project(`${DEMO}runner: { checkpoint: { url: "${url}", assume_durable: true } }`);
  expect((await run()).status).toBe("completed");
  expect((await config.check()).warnings).toEqual([]);
  const queued = await project(`${DEMO}queue: ${url}`);
  expect((await queued.config.check()).warnings).toContainEqual(expect.stringContaining("appendonly off"));
});

it.runIf(hasPostgres)(
  "runs on Postgres, and refuses one that can lose commits unless assume_durable is set",
  async () => {
    const { url, sql, stop } = await startPostgres({ settings: { fsync: "off" } });
    onTestFinished(stop);
    expect(await mistakeIn(`${DEMO}runner: { checkpoint: "${url}" }`)).toMatch(/Set fsync = on.*assume_durable: true/s);
    const queued = await project(`${DEMO}queue: ${url}`);
    expect((await queued.config.check()).warnings).toEqual([expect.stringContaining("fsync off")]);

    const long = url.replace("postgres:", "postgresql:");
    const { config, run } = await project(
      `${DEMO}runner: { checkpoint: { url: "${long}", schema: shop, retention_ms: 60000, assume_durable: true } }`,
    );
    const { sessionId } = await run();
    expect(await sql("SELECT id FROM shop.sessions")).toEqual([{ id: sessionId }]);
    expect([config.queue, (await config.check()).warnings]).toEqual([{ url: long, schema: "shop_queue" }, []]);

    const store = `{ url: "${url}", schema: notes, retention_ms: 60000, assume_durable: true }`;
    const remembering = await project(`${DEMO}runner: { memory: ${store} }`);
    await (await remembering.config.runner.build()).memory.add("ann", { text: "Likes tea" });
    expect(await sql("SELECT text FROM notes.memories")).toEqual([{ text: "Likes tea" }]);
  },
);

it.each([
  ['url: "postgres://127.0.0.1:1", prefix: a', /checkpoint.prefix: .*write "schema"/],
  ['url: "redis://127.0.0.1:1", schema: a', /checkpoint.schema: .*write "prefix"/],
])("refuses the other server's key in { %s }", async (store, message) => {
  expect(await mistakeIn(`${DEMO}runner: { checkpoint: { ${store} } }`)).toMatch(message);
});

it("adds the caller's hooks and middleware to the file's, and closes what it built", async () => {
  const source = `
    export const seen = [];
    export class Audit { constructor({ label }) { this.label = label } onSessionStart() { seen.push(this.label) } }
    export const timing = { turn: (_, next) => (seen.push("file middleware"), next()) };
    export const logger = { debug() {}, warn() {}, error() {}, info() { this.lines = true } };
    const span = new Proxy({}, { get: (_, key) => (key === "then" ? undefined : () => span) });
    export const tracers = { getTracer: () => ({ startSpan: () => ((tracers.traced = true), span) }), async forceFlush() { seen.push("flushed") } };
    export default { seen, logger, tracers };`;
  const { config, agent } = await project(
    `${DEMO}deps: ./watch.ts
runner:
  hooks: [{ import: ./watch.ts:Audit, options: { label: file hook } }]
  middleware: ./watch.ts:timing
  observability: { logger: ./watch.ts:logger, otel: { tracer_provider: ./watch.ts:tracers } }`,
    { "watch.ts": source },
  );
  const deps = (await config.deps()) as { seen: string[] };
  const runner = await config.runner.build({
    hooks: { onSessionStart: () => deps.seen.push("own hook") },
    middleware: { turn: (_, next) => next().then(() => void deps.seen.push("own middleware")) },
  });
  await runner.runReact(await agent(), "Hi");
  await config.close();
  expect(deps).toMatchObject({
    seen: ["file hook", "own hook", "file middleware", "own middleware", "flushed"],
    logger: { lines: true },
    tracers: { traced: true },
  });
  await expect(runner.runReact(await agent(), "Hi")).rejects.toMatchObject({ code: "runner_closed" });
});
