import { Client as Client2, StreamableHTTPClientTransport as Http2 } from "@modelcontextprotocol/client";
import { StdioClientTransport as Stdio2 } from "@modelcontextprotocol/client/stdio";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Stdio1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as Http1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { describe, expect, it, onTestFinished } from "vitest";
import { hasRedis, startRedis } from "../../../store-redis/test/redis-server.js";
import { BIN, fixtureProject, script } from "../../test/cli.js";
import { served } from "../../test/served.js";

const eventually = (read) => expect.poll(read, { timeout: 50_000 });

const SDKS = {
  "1.x": { Client: Client1, Stdio: Stdio1, Http: Http1 },
  "2.x": { Client: Client2, Stdio: Stdio2, Http: Http2 },
  "2.x that asks for its newest revision": {
    Client: Client2,
    Stdio: Stdio2,
    Http: Http2,
    options: { versionNegotiation: { mode: "auto" } },
  },
};

async function connect(project, { Client, Stdio, Http, options }, over, ...args) {
  async function http() {
    const { url, output } = await served(project, ...args);
    const headers = { authorization: `Bearer ${/Token: (\S+)/.exec(output.stdout)[1]}` };
    return new Http(new URL(`${url}/mcp`), { requestInit: { headers } });
  }
  // An editor starts its servers in a folder of its own choosing.
  const config = ["--config", project.path("nonoka.yaml")];
  const command = { command: process.execPath, args: [BIN, "mcp", ...config, ...args], cwd: "/", stderr: "ignore" };
  const client = new Client({ name: "test", version: "1" }, options);
  await client.connect(over === "stdio" ? new Stdio(command) : await http());
  onTestFinished(() => client.close());
  const errors = [];
  client.onerror = (error) => errors.push(error);
  async function call(name, args, options) {
    const rest = Client === Client1 ? [undefined, options] : [options];
    return (await client.callTool({ name, arguments: args }, ...rest)).structuredContent;
  }
  return { client, call, errors };
}

const request = (id, name, args) =>
  `${JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params: { name, arguments: args } })}\n`;
const messagesIn = (stdout) =>
  stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

describe.each(Object.keys(SDKS))("the official client %s", (sdk) => {
  it.each(["stdio", "HTTP"])(
    "calls an agent on %s, through a pause, with progress and a cancel",
    async (over) => {
      const project = fixtureProject();
      const { client, call, errors } = await connect(project, SDKS[sdk], over);
      expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["desk", "run_status", "cancel_run"]);

      const prompt = script([["noisy"]], [["refund", { cents: 5 }]], "Done.");
      const { sessionId, status, pending } = await call("desk", { prompt });
      expect([status, project.effects()]).toEqual(["paused", []]);
      expect((await project.run("resume", sessionId, "--approve", pending[0].id)).code).toBe(0);
      expect(await call("run_status", { sessionId })).toEqual({ sessionId, status: "completed", data: "Done." });
      expect(project.effects()).toEqual(["refund 5"]);
      expect(errors).toEqual([]);

      const controller = new AbortController();
      const onprogress = ({ message }) => message === "deploy: deploying" && controller.abort();
      const args = { prompt: script([["deploy"]], "Done."), requestId: "b", sessionId };
      await expect(call("desk", args, { signal: controller.signal, onprogress })).rejects.toThrow(/abort/i);
      await eventually(() => call("run_status", { sessionId })).toMatchObject({ status: "cancelled" });
    },
    120_000,
  );
});

it("writes only protocol to stdout, and answers bad lines without stopping", async () => {
  const project = fixtureProject();
  const { child, until, ended } = project.start("mcp");
  child.stdin.write(`\uFEFF{"jsonrpc":"2.0","id":0,"method":"ping"}\r\n\n{\n[]\n${"x".repeat(11 << 20)}\n`);
  child.stdin.write(request(1, "desk", { n: 1 }).replace('"n":1', '"n":9007199254740993'));
  child.stdin.write(request(2, "desk", { prompt: script([["noisy"]], "$results"), requestId: "r" }));
  await until("stdout", "quiet now");
  child.stdin.end();
  const { code, stdout, stderr } = await ended;
  const answers = messagesIn(stdout).map(({ id, error, result }) => `${id} ${error?.code ?? result.content?.[0].text}`);
  expect(answers.sort()).toEqual([
    "0 undefined",
    "1 -32600",
    "2 quiet now",
    "undefined -32600",
    "undefined -32600",
    "undefined -32700",
  ]);
  expect(code).toBe(0);
  for (const text of ["from console.log", "from write", "from a child"]) expect(stderr).toContain(text);
});

it.each([
  ["the end of stdin", (child) => child.stdin.end()],
  ["SIGTERM", (child) => child.kill("SIGTERM")],
])("at %s, names the session of a call under way, and leaves its run to the next process", async (_, stop) => {
  const project = fixtureProject();
  const first = project.start("mcp");
  first.child.stdin.write(request(1, "desk", { prompt: script([["deploy"]], "Done."), requestId: "r" }));
  await eventually(project.effects).toHaveLength(1);
  stop(first.child);
  await first.until("stdout", "running");
  project.write("go", "");
  const { code, stdout } = await first.ended;
  const { sessionId } = messagesIn(stdout)[0].result.structuredContent;
  expect([code, (await project.json("sessions", "list")).sessions]).toMatchObject([
    0,
    [{ id: sessionId, interrupted: true }],
  ]);

  const { call } = await connect(project, SDKS["1.x"], "stdio");
  expect(await call("run_status", { sessionId })).toMatchObject({ status: "completed", data: "Done." });
  expect(project.effects()).toHaveLength(1);
});

it.each(["r", undefined])(
  "after kill -9 in a tool, leaves it in doubt through a cancel and a retry with id %s",
  async (requestId) => {
    const project = fixtureProject();
    const args = { prompt: script([["deploy"]], "Done."), requestId };
    const first = project.start("mcp");
    first.child.stdin.write(request(1, "desk", args));
    await eventually(project.effects).toHaveLength(1);
    first.child.kill("SIGKILL");
    await first.ended;
    const [{ id: sessionId }] = (await project.json("sessions", "list")).sessions;

    const { call } = await connect(project, SDKS["1.x"], "stdio");
    expect((await call("cancel_run", { sessionId })).error.code).toBe("forbidden");
    expect(await call("desk", args)).toMatchObject({
      repeated: true,
      pending: [{ kind: "in_doubt" }],
      next: expect.stringContaining(`sessions show ${sessionId}`),
    });
    expect(project.effects()).toHaveLength(1);
  },
);

it("serves another project's agent, whose model asks twice for a refund that waits for approval", async () => {
  const [desk, front] = [fixtureProject(), fixtureProject()];
  const server = { command: process.execPath, args: [BIN, "mcp", "--config", desk.path("nonoka.yaml")] };
  const providers = { script: { import: "./model.ts:create" } };
  const agent = { model: "script/any", tools: ["mcp:shop"] };
  front.write("nonoka.yaml", JSON.stringify({ providers, mcp: { shop: server }, agent }));
  const ask = [["shop__desk", { prompt: script([["refund", { cents: 5 }]], "Done.") }]];
  const { code, stdout } = await front.run("run", script(ask, ask, "$results"));
  expect([code, stdout]).toEqual([0, expect.stringContaining('"repeated":true')]);
  expect((await desk.json("sessions", "list")).sessions).toMatchObject([{ status: "paused" }]);
});

it("keeps stdout empty when the config is bad", async () => {
  const project = fixtureProject();
  project.write("nonoka.yaml", "agnets: {}");
  expect(await project.run("mcp")).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining("agnets") });
});

describe.runIf(hasRedis)("with --queue", () => {
  it.each(["stdio", "HTTP"])("leaves a call on %s to a worker", async (over) => {
    const redis = await startRedis();
    onTestFinished(() => redis.stop());
    const project = fixtureProject();
    project.write("nonoka.yaml", `${project.read("nonoka.yaml")}runner:\n  checkpoint: ${redis.url}\n`);
    const { call } = await connect(project, SDKS["1.x"], over, "--queue");
    const progress = [];
    const args = { prompt: script([["noisy"]], "Done."), requestId: "r" };
    const result = call("desk", args, { onprogress: ({ message }) => progress.push(message) });
    const worker = project.start("worker");
    expect(await result).toMatchObject({ status: "completed", data: "Done." });
    expect(progress).toContain("noisy: started");
    await worker.until("stderr", "from console.log");
  });
});
