import { defineAgent } from "@nonoka/core";
import { privateSessionId } from "@nonoka/runtime";
import { scriptedModel } from "@nonoka/testing";
import { runQueue } from "@nonoka/worker-bullmq";
import { describe, expect, it, onTestFinished } from "vitest";
import { hasRedis, startRedis } from "../../../store-redis/test/redis-server.js";
import { fixtureProject, script } from "../../test/cli.js";
import { storeOf } from "../../test/store.js";

const SESSIONS = {
  a1: { owner: "ada", tenant: "acme" },
  a2: { owner: "ada", tenant: "zenith" },
  a3: { owner: "ada" },
  b1: { owner: "bob", tenant: "acme" },
};

async function populated(sessions: Record<string, object> = SESSIONS) {
  const project = fixtureProject();
  const { runner } = storeOf(project, { providers: [scriptedModel(() => "Hello.")] });
  for (const [sessionId, whose] of Object.entries(sessions))
    await runner.runReact(defineAgent({ name: "desk", model: "scripted/any" }), "Hi", { sessionId, ...whose });
  const left = async () => (await runner.listSessions()).sessions.map(({ id }) => id).sort();
  return { ...project, left };
}

describe("--owner and --tenant", () => {
  it("filter the list, its next page and prune", async () => {
    const { run, json, left } = await populated();

    expect((await json("sessions", "list", "--owner", "ada", "--tenant", "acme")).sessions).toMatchObject([
      { id: "a1" },
    ]);
    const page = await run("sessions", "list", "--tenant", "acme", "--limit", "1");
    expect(page.stdout).toMatch(/AGENT +TENANT +OWNER +STATUS.*\n.*desk +acme/);
    expect(page.stderr).toContain("--tenant=acme");
    await run("sessions", "prune", "--older-than", "0s", "--tenant", "acme", "--owner", "bob");
    expect(await left()).toEqual(["a1", "a2", "a3"]);
  });

  it.each([
    ["run", "Hi", "--owner"],
    ["chat", "--tenant"],
    ["sessions", "list", "--owner"],
    ["sessions", "prune", "--older-than=0s", "--tenant"],
    ["sessions", "prune", "--older-than=0s", "--agent"],
    ["sessions", "erase", "--yes"],
    ["sessions", "erase", "ada", "--yes", "--tenant"],
  ])("refuse an empty name: %s %s %s", async (...args) => {
    expect(await fixtureProject().run(...args, "")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("empty"),
    });
  });

  it("keep a chat out of another tenant's pending calls", async () => {
    const { run, pipe, effects } = fixtureProject();
    await run("run", "-s", "s", "--owner", "ada", "--tenant", "acme", script([["refund", { cents: 1 }]], "Done."));

    const { stderr } = await pipe("yes", "chat", "-s", "s", "--owner", "ada", "--tenant", "zenith");

    expect(stderr).toContain('There is no session "s"');
    expect(effects()).toEqual([]);
    expect((await run("sessions", "show", "s")).stdout).toContain("agent desk · tenant acme · owner ada");
  });

  it("find a session by the id that the server's client chose", async () => {
    const id = privateSessionId("mine", SESSIONS.a1);
    const { run, left } = await populated({ [id]: SESSIONS.a1 });

    const { stderr } = await run("run", "-s", "mine", "--owner", "ada", "--tenant", "acme", "Again");

    expect(stderr).toContain("│ Again");
    expect(await left()).toEqual([id]);
  });
});

describe("nonoka sessions erase", () => {
  it("erases nothing until it knows whom, and has been told to", async () => {
    const { run, json, left } = await populated();

    expect((await run("sessions", "erase", "ada", "--yes")).stderr).toContain("--without-tenant");
    expect(await run("sessions", "erase", "ada", "--tenant", "acme")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("add --yes"),
    });
    expect(await json("sessions", "erase", "ada", "--tenant", "acme", "--dry-run", "--yes")).toEqual({
      sessionIds: ["a1"],
      dryRun: true,
    });
    expect(await left()).toHaveLength(4);

    await run("sessions", "erase", "ada", "--without-tenant", "--yes");
    expect(await left()).toEqual(["a1", "a2", "b1"]);
  });

  it("erases forks and memories, and leaves a namesake's", async () => {
    const { run, json, write, read } = fixtureProject();
    write("nonoka.yaml", `${read("nonoka.yaml")}    memory: true\n`);
    const remember = script([["remember", { text: "Likes tea" }]], "Noted");
    for (const tenant of ["acme", "zenith"])
      await run("run", "-s", tenant, "--owner=ada", `--tenant=${tenant}`, remember);
    await run("fork", "acme");

    const { stdout } = await run("sessions", "erase", "ada", "--tenant", "acme", "-y");

    expect(stdout).toBe("Erased 2 sessions, 1 memory and 0 jobs.\n");
    expect(await json("sessions", "erase", "ada", "--tenant", "zenith", "-y")).toEqual({
      sessions: 1,
      memories: 1,
      jobs: 0,
    });
  });

  it.runIf(hasRedis)("erases the owner's jobs in the config's queue", async () => {
    const redis = await startRedis();
    const queue = runQueue({ url: redis.url });
    onTestFinished(() => queue.close().then(() => redis.stop()));
    const { json, write, read } = fixtureProject();
    write("nonoka.yaml", `${read("nonoka.yaml")}queue: ${redis.url}\n`);
    for (const whose of [SESSIONS.a1, SESSIONS.a2]) await queue.start("desk", { prompt: "Hi", ...whose });

    expect(await json("sessions", "erase", "ada", "--tenant", "acme", "-y")).toMatchObject({ jobs: 1 });
    expect(await queue.counts()).toMatchObject({ waiting: 1 });
  });
});
