import { once } from "node:events";
import { request } from "node:http";
import { expect, it } from "vitest";
import { fixtureProject, script } from "../../test/cli.js";
import { startStudio } from "../../test/studio.js";

/** Not `fetch`, which will not send a Host of our choosing. */
async function ask({ origin, token }, path: string, headers = {}, method = "GET") {
  const sent = { authorization: `Bearer ${token}`, "content-type": "application/json", ...headers };
  const [response] = await once(request(origin + path, { method, headers: sent }).end(), "response");
  return { status: response.statusCode, headers: response.headers, text: (await response.toArray()).join("") };
}

it("listens on loopback, and wants the token of this launch", async () => {
  const project = fixtureProject();
  await project.run("run", "-s", "s", "hello");
  const [first, second] = await Promise.all([startStudio(project), startStudio(project)]);
  expect(first.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#token=[\w-]{43}$/);
  for (const path of ["/api/sessions", "/api/sessions/s/records", "/api/sessions/s/standing"]) {
    expect((await ask(first, path)).status).toBe(200);
    expect((await ask({ ...first, token: second.token }, path)).status).toBe(401);
    expect((await ask({ ...first, token: "" }, path)).status).toBe(401);
  }
  const page = await ask({ ...first, token: "" }, "/");
  expect(page.text).toContain("Nonoka studio");
  expect(page.text).not.toContain(first.token);
  expect(page.headers["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'self';/);
  expect(page.headers["referrer-policy"]).toBe("no-referrer");
  first.child.kill("SIGINT");
  expect((await first.ended).code).toBe(0);
});

it("refuses a foreign Host or Origin, even with the token", async () => {
  const project = fixtureProject();
  await project.run("run", "-s", "s", script([["refund", { cents: 5 }]]));
  const studio = await startStudio(project);
  const { port } = new URL(studio.origin);
  const foreign = [
    { host: `shop.example:${port}` },
    { host: `localhost.example:${port}` },
    { host: `shop.example:${port}`, origin: `http://shop.example:${port}` },
    { origin: "https://shop.example" },
    { origin: "http://127.0.0.1:1" },
    { origin: "null" },
  ];
  for (const headers of foreign) {
    expect((await ask(studio, "/", headers)).status).toBe(403);
    expect((await ask(studio, "/api/sessions/s/cancel", headers, "POST")).status).toBe(403);
  }
  const own = { host: `localhost:${port}`, origin: `http://localhost:${port}` };
  expect(JSON.parse((await ask(studio, "/api/sessions/s", own)).text).status).toBe("paused");
});

it("opens without an agent that cannot be built, and says why", async () => {
  const project = fixtureProject();
  project.write("nonoka.yaml", "agents:\n  keyless: { model: openai/gpt-5 }\n");
  const studio = await startStudio(project);
  await studio.until("stderr", "OPENAI_API_KEY");
  expect(JSON.parse((await ask(studio, "/api/agents")).text)).toMatchObject({ agents: [] });
  expect((await ask(studio, "/api/mcp")).status).toBe(404);
  const taken = await project.run("studio", "--port", new URL(studio.origin).port);
  expect(taken).toMatchObject({ code: 2, stderr: expect.stringContaining("Choose another port") });
});
