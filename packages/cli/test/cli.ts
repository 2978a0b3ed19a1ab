import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished, vi } from "vitest";

export const BIN = fileURLToPath(new URL("../dist/bin.js", import.meta.url));

/** Makes the command take its pipes for a terminal, which Node cannot open by itself. */
const AS_TERMINAL = `data:text/javascript,process.stdin.isTTY = true;
  Object.assign(process.stderr, { isTTY: true, hasColors: () => false });`;

export interface Ended {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** An empty folder that is removed after the test, and the built command to run in it. It sees no API key. */
export function emptyProject() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "nonoka cli's ")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const path = (name: string) => join(folder, name);

  function spawnHere(program: string, args: string[], cwd = folder) {
    const child = spawn(program, args, { cwd, env: { PATH: process.env.PATH } });
    onTestFinished(() => void child.kill("SIGKILL"));
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const)
      child[name].setEncoding("utf8").on("data", (text) => {
        output[name] += text;
      });
    const ended: Promise<Ended> = once(child, "close").then(([code]) => ({ code, ...output }));
    const until = (name: "stdout" | "stderr", text: string) =>
      vi.waitFor(
        () => {
          if (!output[name].includes(text)) throw new Error(`No "${text}" yet in ${JSON.stringify(output)}`);
        },
        { timeout: 50_000 },
      );
    return { child, output, ended, until };
  }
  const start = (...args: string[]) => spawnHere(process.execPath, [BIN, ...args]);
  function pipe(input: string | Buffer, ...args: string[]) {
    const { child, ended } = start(...args);
    child.stdin.on("error", () => {}).end(input);
    return ended;
  }
  const read = (name: string) => readFileSync(path(name), "utf8");

  return {
    folder,
    path,
    read,
    start,
    startAtTerminal: (...args: string[]) => spawnHere(process.execPath, ["--import", AS_TERMINAL, BIN, ...args]),
    pipe,
    write: (name: string, data: string | Buffer) => writeFileSync(path(name), data),
    run: (...args: string[]) => pipe("", ...args),
    json: async (...args: string[]) => JSON.parse((await pipe("", "--json", ...args)).stdout),
    shell: (line: string, cwd?: string) => spawnHere("sh", ["-c", line], cwd).ended,
    /** What the fixture's tools have done. */
    effects: () => (existsSync(path("effects.log")) ? read("effects.log").trimEnd().split("\n") : []),
  };
}

/** A copy of `fixture/`, whose scripted model does as the prompt says. */
export function fixtureProject() {
  const project = emptyProject();
  cpSync(new URL("fixture", import.meta.url), project.folder, { recursive: true });
  return project;
}

/** A fixture whose refunds the customer confirms, and a manager then approves. */
export function twoApprovalsProject() {
  const project = fixtureProject();
  const rules = "    approval: [{ tool: refund, by: manager }, { tool: refund, by: owner }]\n";
  project.write("nonoka.yaml", project.read("nonoka.yaml") + rules);
  return project;
}

/** A fixture whose `desk` asks questions, and shares its conversations with `billing`, which alone can refund. */
export function teamProject(desk = {}) {
  const project = fixtureProject();
  const agents = {
    desk: { tools: ["./tools.ts:deploy"], handoffs: ["billing"], ...desk },
    billing: { model: "script/large", tools: ["./tools.ts:refund"], handoffs: ["desk"] },
  };
  const providers = { script: { import: "./model.ts:create" } };
  project.write(
    "nonoka.yaml",
    JSON.stringify({ providers, defaults: { model: "script/any", ask_user: true }, agents }),
  );
  return project;
}

/** A prompt that is the scripted model's script: a text, or a list of `[tool, args]` calls, for each turn. */
export function script(...turns: (string | unknown[][])[]): string {
  return JSON.stringify(turns);
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
