import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { defineAgent, type LiveTools, type ToolMessage, textOf } from "@nonoka/core";
import { McpManager, type McpServerConfig, type McpServerStatus } from "@nonoka/mcp";
import { memoryStore, Runner } from "@nonoka/runtime";
import { byTurn, calls, type ScriptedCall, scriptedModel } from "@nonoka/testing";
import { onTestFinished, vi } from "vitest";

export const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
export const official = (name: string) => here(`../node_modules/@modelcontextprotocol/${name}/dist/index.js`);
export const until = <T>(check: () => T) => vi.waitFor(check, { timeout: 40_000, interval: 20 });

export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "nonoka-mcp-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Zombies count as gone: reaping an orphan is up to init. */
export function isRunning(pid: number) {
  return /^\s*[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).stdout);
}

/** The settings of a stdio server with the given quirks, and what its processes have logged. */
export function quirkyServer(quirks: object = {}) {
  const folder = scratchFolder();
  const log = (): { pid: number; event: string; [key: string]: unknown }[] =>
    readFileSync(join(folder, "log"), { encoding: "utf8", flag: "a+" })
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  const events = (name: string) => log().filter(({ event }) => event === name);
  const config = { command: process.execPath, args: [here("quirky-server.mjs"), folder, JSON.stringify(quirks)] };
  return { config, folder, events, pids: () => events("start").map(({ pid }) => pid) };
}

export function manage(servers: Record<string, McpServerConfig>) {
  const statuses: McpServerStatus[] = [];
  const mcp = new McpManager({ servers, onStatus: (status) => void statuses.push(status) });
  onTestFinished(() => mcp.close());
  return { mcp, statuses };
}

export async function started(servers: Record<string, McpServerConfig>) {
  const { mcp } = manage(servers);
  const failed = (await mcp.start()).find(({ error }) => error);
  if (failed) throw new Error(failed.error);
  return mcp;
}

/** A Runner whose scripted model makes one call a turn, and then says "Done." */
export function agentThatCalls(tools: LiveTools, ...script: ScriptedCall[]) {
  const model = scriptedModel(byTurn([...script.map((call) => calls(...call)), "Done."]));
  const runner = new Runner({ providers: [model], checkpoint: memoryStore() });
  onTestFinished(() => runner.close());
  const agent = defineAgent({
    name: "tester",
    model: "scripted/test",
    tools: [tools],
    defaultRetry: { initialDelayMs: 10 },
  });
  /** The results that the model saw last. */
  const seen = () =>
    model.requests.at(-1)?.messages.filter((message): message is ToolMessage => message.role === "tool") ?? [];
  return { runner, agent, model, seen, texts: () => seen().map(textOf) };
}

export async function run(tools: LiveTools, ...script: ScriptedCall[]) {
  const setup = agentThatCalls(tools, ...script);
  return { ...setup, result: await setup.runner.runReact(setup.agent, "Go") };
}

export function pendingOf(result: Awaited<ReturnType<Runner["resume"]>>) {
  const [call] = result.status === "paused" ? result.pending : [];
  if (!call) throw new Error(`The run is not paused: ${JSON.stringify(result)}`);
  return call;
}
