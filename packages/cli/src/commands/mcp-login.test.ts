import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { scratchFolder, until } from "../../../mcp/test/harness.js";
import { callbackOf, oauthServer } from "../../../mcp/test/oauth-server.js";
import { BIN, emptyProject } from "../../test/cli.js";

vi.setConfig({ testTimeout: 180_000 });

/** A project whose scripted model calls the shop, and a home folder of its own for the tokens. */
async function shopProject() {
  const shop = await oauthServer();
  const { folder, write } = emptyProject();
  const home = scratchFolder();
  write(
    "nonoka.yaml",
    `providers: { scripted: { replies: [{ call: shop__act }, { call: shop__echo }, Done.] } }
mcp: { shop: { url: "${shop.url}" }, local: { command: x } }
agent: { model: scripted/x, tools: [mcp:shop] }`,
  );
  const printed: string[] = [];
  function start(...args: string[]) {
    const child = spawn(process.execPath, [BIN, ...args], { cwd: folder, env: { PATH: process.env.PATH, HOME: home } });
    onTestFinished(() => void child.kill("SIGKILL"));
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const)
      child[name].setEncoding("utf8").on("data", (text) => {
        output[name] += text;
        printed.push(text);
      });
    return { child, output, ended: once(child, "close").then(([code]) => ({ code, ...output })) };
  }
  function run(...args: string[]) {
    const { child, ended } = start(...args);
    child.stdin.end();
    return ended;
  }
  async function beginLogin(...options: string[]) {
    const login = start("mcp", "login", "shop", ...options);
    await until(() => expect(login.output.stderr).toContain("Paste"));
    return { ...login, url: /http:\S+/.exec(login.output.stderr)?.[0] ?? "" };
  }
  async function logIn() {
    const { url, child, ended } = await beginLogin();
    child.stdin.end();
    expect(await (await fetch(url)).text()).toContain("You are logged in");
    expect(await ended).toMatchObject({ code: 0, stdout: "Logged in to shop.\n" });
  }
  /** The codes and tokens that stand in any output, or in any file of the project. */
  function leaks() {
    const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name));
    const texts = files.filter((path) => statSync(path).isFile()).map((path) => readFileSync(path, "latin1"));
    expect(texts.join()).toContain("acted as ann");
    return shop.state.issued.filter((secret) => [...texts, printed.join("")].some((text) => text.includes(secret)));
  }
  return { ...shop, tokens: join(home, ".local/state/nonoka/mcp-tokens"), start, run, beginLogin, logIn, leaks };
}

it("logs in, runs through an expiry and a refresh, and logs out, with no token in sight", async () => {
  const { run, logIn, leaks, state, hasExpired, liveTokens, tokens } = await shopProject();
  expect(await run("check")).toMatchObject({ code: 2, stderr: expect.stringMatching(/needs a login.*mcp login shop/) });

  state.lifeSeconds = 1;
  await logIn();
  state.lifeSeconds = 3600;
  await until(() => expect(hasExpired()).toBe(true));
  expect(await run("run", "Go", "--session", "one")).toMatchObject({ code: 0, stdout: "Done.\n" });

  expect(state).toMatchObject({ effects: ["ann"], refreshes: 1 });
  expect((await run("sessions", "show", "one", "--jsonl")).stdout).toContain("you sent [redacted]");
  expect(leaks()).toEqual([]);
  const modes = [tokens, ...readdirSync(tokens).map((name) => join(tokens, name))].map(
    (path) => statSync(path).mode & 0o777,
  );
  expect(modes).toEqual([0o700, 0o600]);

  const before = liveTokens();
  expect(JSON.parse((await run("mcp", "logout", "shop", "--json")).stdout)).toEqual({
    server: "shop",
    status: "revoked",
  });
  expect([liveTokens(), readdirSync(tokens)]).toEqual([before - 2, []]);
});

it("finishes from a pasted address, after a wrong one", async () => {
  const { beginLogin, run, state } = await shopProject();
  const { url, child, output, ended } = await beginLogin("--no-browser", "--json");
  const callback = await callbackOf(url);

  child.stdin.write(`${url}\n${callback.replace("state=", "state=x")}\n`);
  await until(() => expect(output.stderr).toMatch(/needs the whole address.*"state" differs/s));
  child.stdin.write(`  ${callback} \r\n`);

  expect(await ended).toMatchObject({ code: 0, stdout: '{"server":"shop","status":"logged_in"}\n' });
  await run("run", "Go");
  expect(state.effects).toEqual(["ann"]);
});

it("refreshes once for three processes whose token expires together", async () => {
  const { logIn, run, expire, state } = await shopProject();
  await logIn();
  expire();
  state.refusals.length = 0;
  state.beforeRefresh = () => until(() => expect(state.refusals.length).toBeGreaterThanOrEqual(3));

  const runs = await Promise.all([1, 2, 3].map(() => run("run", "Go")));

  expect(runs.map(({ code }) => code)).toEqual([0, 0, 0]);
  expect(state).toMatchObject({ effects: ["ann", "ann", "ann"], refreshes: 1, reuses: 0 });
});

it("lets a process that is already running use a login that comes later", async () => {
  const { start, logIn, state } = await shopProject();
  const chat = start("chat");
  await until(() => expect(chat.output.stderr).toContain("mcp login shop"));

  await logIn();
  await until(() => expect(state.listings).toBeGreaterThan(0));
  chat.child.stdin.end("Go\n");

  expect((await chat.ended).code).toBe(0);
  expect(state.effects).toEqual(["ann"]);
});

it("fails when the person declines, and stops at Ctrl-C", async () => {
  const { beginLogin, state } = await shopProject();
  state.agrees = false;
  const declined = await beginLogin();
  await fetch(declined.url);
  expect(await declined.ended).toMatchObject({ code: 1, stderr: expect.stringContaining("access_denied") });

  const stopped = await beginLogin();
  stopped.child.kill("SIGINT");
  expect((await stopped.ended).code).toBe(130);
});

it.each([
  ["shopp", 'Did you mean "shop"'],
  ["local", "is a command, and has no login"],
])("says why there is no logging in to %s", async (name, message) => {
  const { run } = await shopProject();

  expect(await run("mcp", "login", name)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
