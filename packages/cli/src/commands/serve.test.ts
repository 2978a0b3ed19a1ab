import { expect, it } from "vitest";
import { BIN, fixtureProject, script } from "../../test/cli.js";
import { served } from "../../test/served.js";

const eventually = (read) => expect.poll(read, { timeout: 50_000 });

it("listens on loopback, wants the token that it prints, and keeps a pause across a restart", async () => {
  const project = fixtureProject();
  const first = await served(project);
  expect(first.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  expect((await fetch(`${first.url}/sessions`)).status).toBe(401);
  const { sessionId, pending } = (await first.start(script([["refund", { cents: 5 }]], "Done."), { wait: true })).body;
  first.child.kill("SIGINT");
  expect((await first.ended).code).toBe(0);

  const second = await served(project);
  expect((await second.decide(sessionId, pending[0].id)).body.data).toBe("Done.");
  expect(project.effects()).toEqual(["refund 5"]);
});

it.each([
  ["SIGTERM", { status: "completed", answer: "Done." }],
  ["SIGKILL", { status: "paused", pending: [{ kind: "in_doubt" }] }],
])("after %s in a tool, resumes the run when it starts again", async (signal, ending) => {
  const project = fixtureProject();
  const first = await served(project);
  await first.start(script([["deploy"]], "Done."), { sessionId: "s" });
  await eventually(project.effects).toHaveLength(1);
  first.child.kill(signal);
  await (signal === "SIGTERM" ? first.until("stderr", "Stopping") : first.ended);
  project.write("go", "");
  await first.ended;
  expect((await project.json("sessions", "list")).sessions[0].interrupted).toBe(true);

  const second = await served(project);
  await eventually(async () => (await second.get("/sessions/s")).body).toMatchObject(ending);
  expect(project.effects()).toHaveLength(1);
});

it("takes its token from the environment, and does not print it", async () => {
  const project = fixtureProject();
  const token = "a-token-from-the-environment";
  project.write("pid", "");
  project.write("out", "");
  const ended = project.shell(`echo $$ > pid; NONOKA_TOKEN=${token} exec node "${BIN}" serve --port 0 --json > out`);
  await eventually(() => project.read("out")).toContain("\n");
  const { url } = JSON.parse(project.read("out"));
  expect((await fetch(`${url}/agents`, { headers: { authorization: `Bearer ${token}` } })).status).toBe(200);
  process.kill(Number(project.read("pid")), "SIGTERM");
  expect(project.read("out") + (await ended).stderr).not.toContain(token);
});

it("says what is wrong with a port that is taken, or a queue with no Redis", async () => {
  const project = fixtureProject();
  const { url } = await served(project);
  const taken = await project.run("serve", "--port", new URL(url).port);
  expect(taken).toMatchObject({ code: 2, stderr: expect.stringContaining("Choose another port") });
  const noRedis = await project.run("serve", "--port", "0", "--queue");
  expect(noRedis).toMatchObject({ code: 2, stderr: expect.stringContaining("A queue needs Postgres or Redis") });
});
