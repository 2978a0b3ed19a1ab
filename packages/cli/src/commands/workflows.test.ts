import { loadConfig } from "@nonoka/config";
import { describe, expect, it } from "vitest";
import { fixtureProject, script } from "../../test/cli.js";
import { served } from "../../test/served.js";
import { forge, storeOf } from "../../test/store.js";

function projectWith(yaml = "workflows: ./flows.ts\n") {
  const project = fixtureProject();
  project.write("nonoka.yaml", yaml);
  const chase = (session: string, input = '{"invoice":"7"}') =>
    project.run("run", "--workflow", "chase", "--session", session, "--input", input);
  return { ...project, chase };
}

function withDesk(settings: string) {
  return projectWith(`providers: { script: { import: "./model.ts:create" } }
workflows: ./flows.ts
runner: { on_pending: ./flows.ts:page }
agent: { name: desk, model: script/any, ${settings} }
`);
}

describe("a workflow on the command line", () => {
  it("waits with exit code 5, survives a prune, and goes on with the event that the printed command sends", async () => {
    const project = projectWith();
    project.write("input.json", '{"invoice":9007199254740993}');
    const started = await project.chase("s", "@input.json");
    expect(started).toMatchObject({ code: 5, stdout: "" });
    expect(started.stderr).toMatch(/→ remind\n.*event paid:9007199254740993\n◷ Waits until \S+Z \(in \w+\)/s);

    const [pruned, refused, unknown] = await Promise.all([
      project.json("sessions", "prune", "--older-than", "0s"),
      project.run("signal", "s", "paid:7"),
      project.run("signal", "s", "payed"),
    ]);
    expect(pruned).toMatchObject({ deleted: [], spared: 1 });
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringMatching(/does not fit event "paid:7".*by/) });
    expect(unknown).toMatchObject({ code: 2, stderr: expect.stringContaining('no event "payed". Events: paid.') });

    const [printed] = /^ {2}node .* signal .*$/m.exec(started.stderr);
    const send = `${printed.replace("{}", String.raw`{"by":"\u009b2JAda"}`)} --id evt_1 --json`;
    expect(JSON.parse((await project.shell(send)).stdout)).toMatchObject({ duplicate: false, status: "waiting" });
    expect(JSON.parse((await project.shell(send)).stdout)).toMatchObject({ duplicate: true });
    const resumed = await project.run("resume", "s");
    expect(resumed.stderr).toContain("✓ payment: ");
    expect([resumed.code, JSON.parse(resumed.stdout)]).toEqual([0, { by: "\u009b2JAda" }]);

    const [shown, replayed] = await Promise.all([project.run("sessions", "show", "s"), project.run("replay", "s")]);
    expect(shown.stdout).toMatch(/→ payment\n.*◷ waits for the event paid:.*← event paid:/s);
    expect(resumed.stdout + resumed.stderr + shown.stdout).not.toContain("\u009b");
    expect(replayed).toMatchObject({ code: 0 });
    expect(project.effects()).toEqual(["remind 9007199254740993"]);
  });

  it("does not show its failure as a step that succeeded, before it undoes its work", async () => {
    const project = projectWith();
    project.write(
      "flows.ts",
      `import { tool, workflow } from "@nonoka/core";
      const [hold, release] = ["hold", "release"].map((name) => tool({ name, description: name, run: () => "done" }));
      export const chase = workflow({
        name: "chase",
        async run(w) {
          await w.call("hold", hold, {}, { undo: () => ({ tool: release, args: {} }) });
          throw new Error("The agency is closed.");
        },
      });`,
    );
    const { code, stderr } = await project.run("run", "--workflow", "chase", "--session", "s");
    expect(code).toBe(1);
    expect(stderr.match(/^✓ \S+/gm)).toEqual(["✓ hold", "✓ #undo/hold"]);
    expect(stderr).toMatch(/✗ error: .*The agency is closed/);

    const { stdout } = await project.run("sessions", "show", "s");
    expect(stdout.match(/✓ ok/g)).toHaveLength(2);
    expect(stdout).toMatch(/· #failed .*The agency is closed/);
  });

  it("is woken, and its schedule kept, by a worker on SQLite, whose own session no check minds", async () => {
    const project = projectWith(
      'workflows: ./flows.ts\nschedules: { often: { cron: "* * * * * *", workflow: tick } }\n',
    );
    const worker = project.start("worker");
    await worker.until("stdout", "Taking runs of chase, tick from the store");
    await Promise.all([project.chase("s"), project.run("signal", "s", "paid:7", '{"by":"Ada"}')]);
    const { runner } = storeOf(project);
    await expect.poll(async () => (await runner.getSession("s")).output, { timeout: 50_000 }).toEqual({ by: "Ada" });
    await expect.poll(project.effects, { timeout: 50_000 }).toContain("tick");
    worker.child.kill("SIGTERM");
    expect((await worker.ended).code).toBe(0);
    expect(await project.json("check", "--waiting")).toMatchObject({ ok: true, broken: [] });
  });

  it("is listed by check --waiting if today's code would break it, or is gone", async () => {
    const project = projectWith();
    await Promise.all([project.chase("7"), project.chase("8", '{"invoice":"8"}')]);
    const { store } = storeOf(project);
    await forge(store, "old", { summary: { ...(await store.describe("7")), agent: "retired" }, records: ["{}"] });
    project.write("flows.ts", project.read("flows.ts").replace('"remind"', 'invoice === "7" ? "nudge" : "remind"'));

    const [text, json] = await Promise.all([project.run("check", "--waiting"), project.json("check", "--waiting")]);
    expect(text).toMatchObject({ code: 1, stdout: expect.stringContaining("would break 2 of 3 unfinished sessions") });
    expect(json).toMatchObject({ ok: false, checked: 3 });
    expect(Object.fromEntries(json.broken.map(({ sessionId, code }) => [sessionId, code]))).toEqual({
      7: "code_changed",
      old: "agent_not_found",
    });
    expect(project.effects().sort()).toEqual(["remind 7", "remind 8"]);
  });

  it("leaves the chat and the bridge waiting when it is an agent's tool, and is woken by nonoka serve", async () => {
    const project = withDesk("tools: [workflow:chase]");
    const prompt = script([["chase", { invoice: "7" }]], "$results");
    expect(await project.pipe(`${prompt}\n`, "chat", "--session", "s")).toMatchObject({ code: 5 });
    const lines = '{"type":"hello","protocol":1}\n{"type":"chat","sessionId":"s"}\n';
    const finish = JSON.parse((await project.pipe(lines, "bridge")).stdout.trimEnd().split("\n").at(-1));
    expect(finish).toMatchObject({ type: "finish", status: "waiting", events: ["paid:7"], wakeAt: expect.any(Number) });

    const [api] = await Promise.all([served(project), project.run("signal", "s", "paid:7", '{"by":"Ada"}')]);
    await expect.poll(() => api.statusOf("s"), { timeout: 50_000 }).toBe("completed");
  });
});

it("resumes a background workflow that only an imported tool names", async () => {
  const project = projectWith(`providers: { script: { import: "./model.ts:create" } }
agent: { name: desk, model: script/any, tools: [./later.ts] }
`);
  project.write(
    "later.ts",
    `import { workflow } from "@nonoka/core";
import { workflowTool } from "@nonoka/runtime";
export const later = workflowTool(workflow({ name: "later", run: () => "done" }), { background: true });`,
  );
  await project.run("run", "--session", "s", script([["later", {}]], "$results"));
  const { sessions } = await project.json("sessions", "list", "--agent", "later");
  expect(await project.run("resume", sessions[0].id)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("done"),
  });
});

it("tells on_pending of an approval, and takes no answer once that has expired", async () => {
  const project = withDesk("tools: [./tools.ts:lookup], approval: [{ tool: lookup, expires_in: 1h }]");
  const config = await loadConfig(project.folder);
  const yesterday = await config.runner.build({ clock: { now: () => Date.now() - 86_400_000 } });
  const prompt = script([["lookup", { order: "7" }]], "$results");
  const paused = await yesterday.runReact(await config.agents.desk.build(), prompt, { sessionId: "s" });
  await config.close();
  expect(project.effects()).toEqual(["page lookup"]);
  const late = await project.run("resume", "s", "--approve", paused.pending[0].id);
  expect(late).toMatchObject({ code: 2, stderr: expect.stringContaining("close what has expired") });
  expect((await project.json("resume", "s", "--approve", "all")).data).toContain("Nobody approved this call in time");
});
