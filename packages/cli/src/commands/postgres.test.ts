import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import {
  hasPgBouncer,
  hasPostgres,
  startPgBouncer,
  startPostgres,
} from "../../../store-postgres/test/postgres-server.js";
import { BIN, fixtureProject, script } from "../../test/cli.js";
import { served } from "../../test/served.js";

function projectWith(yaml: string) {
  const project = fixtureProject();
  project.write("nonoka.yaml", `${project.read("nonoka.yaml")}${yaml}\n`);
  return project;
}

describe.runIf(hasPostgres)("a fleet on Postgres alone", () => {
  let postgres: Awaited<ReturnType<typeof startPostgres>>;
  beforeAll(async () => {
    postgres = await startPostgres();
    await postgres.sql("CREATE ROLE app LOGIN PASSWORD 'hunter2'");
  });
  afterAll(() => postgres.stop());

  it("runs as a role that cannot create tables, through a killed worker and an approval", async () => {
    const url = postgres.url.replace("postgres:secret", "app:hunter2");
    const project = projectWith(`runner:\n  checkpoint: ${url}\n  lease_ms: 1000`);
    const stderr = expect.stringMatching(/^(?!.*hunter2).*nonoka migrate --grant/s);
    expect(await project.run("check")).toMatchObject({ code: 2, stderr });
    const migrated = await project.shell(`NONOKA_MIGRATE_URL=${postgres.url} node '${BIN}' migrate --grant app`);
    expect(migrated).toMatchObject({ code: 0, stdout: expect.stringContaining('"nonoka_queue" was created') });
    expect(await project.json("check")).toMatchObject({ warnings: [] });

    const api = await served(project, "--queue");
    const first = project.start("worker");
    await api.start(script([["deploy"]], [["refund", { cents: 5 }]], "Done."), { sessionId: "s" });
    await expect.poll(project.effects, { timeout: 50_000 }).toHaveLength(1);
    first.child.kill("SIGKILL");
    // A worker sweeps as it starts, unless another has just done so. This spares the test the 15 s between sweeps.
    await postgres.sql("DELETE FROM nonoka_queue.dedup");
    const second = project.start("worker");

    const pending = async () => (await api.get("/sessions/s")).body.pending;
    await expect.poll(pending, { timeout: 50_000 }).toMatchObject([{ kind: "in_doubt", tool: "deploy" }]);
    await api.decide("s", (await pending())[0].id, { type: "result", result: "deployed" });
    await expect.poll(pending, { timeout: 50_000 }).toMatchObject([{ kind: "approval", tool: "refund" }]);
    expect((await api.decide("s", (await pending())[0].id)).body.data).toBe("Done.");
    expect(project.effects()).toEqual([expect.stringMatching(/^deploy/), "refund 5"]);
    second.child.kill("SIGTERM");
    expect((await second.ended).code).toBe(0);
  }, 120_000);

  it("does not migrate another database than the config's, or a config with no Postgres", async () => {
    const project = projectWith(`runner: { checkpoint: "${postgres.url.replace(/postgres$/, "shop")}" }`);
    const [elsewhere, none] = await Promise.all([
      project.run("migrate", "--url", postgres.url),
      fixtureProject().run("migrate"),
    ]);
    expect(elsewhere).toMatchObject({ code: 2, stderr: expect.stringContaining('in the database "shop"') });
    expect(none).toMatchObject({ code: 2, stderr: expect.stringContaining("only Postgres needs migrating") });
  });

  it.runIf(hasPgBouncer)("keeps its store behind PgBouncer, once the queue has a direct url", async () => {
    const pooler = await startPgBouncer(postgres);
    onTestFinished(pooler.stop);
    const project = projectWith(`runner:\n  checkpoint: { url: "${pooler.url}", schema: pooled }`);
    expect((await project.json("check")).warnings).toEqual([expect.stringContaining('add "queue: postgres://')]);
    project.write("nonoka.yaml", `${project.read("nonoka.yaml")}queue: ${postgres.url}\n`);
    project.start("worker");
    const api = await served(project, "--queue");
    expect((await api.start(script("Hi."), { wait: true })).body.data).toBe("Hi.");
  });
});
