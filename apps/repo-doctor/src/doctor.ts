import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { type Agent, defineAgent, type LiveTools, receipt, type Tool, tool } from "@nonoka/core";
import { commandPassed, completionRule, loadSkills } from "@nonoka/extensions";
import type { McpServerConfig } from "@nonoka/mcp";

const TEST_FILE = "test/invoice.test.mjs";

/** The official filesystem server, confined to the project. */
export function filesServer(project: string): McpServerConfig {
  return {
    command: process.execPath,
    args: [fileURLToPath(import.meta.resolve("@modelcontextprotocol/server-filesystem/dist/index.js")), project],
    cwd: project,
    trusted: true,
    allow: ["list_directory", "read_text_file", "edit_file"],
    // MCP has no word for "changes the workspace", which the completion contract goes by.
    tools: { edit_file: { execution: { mutatesWorkspace: true }, onInDoubt: "report" } },
  };
}

export async function defineDoctor(model: string, project: string, files: LiveTools): Promise<Agent<unknown, string>> {
  const runTests = testRunner(project);
  const readTests = (): string => readFileSync(join(project, TEST_FILE), "utf8");
  const originalTests = readTests();
  return defineAgent({
    name: "repo-doctor",
    model,
    systemPrompt: "You mend a small JavaScript project. Paths are relative to its root.",
    tools: [files, runTests],
    skills: await loadSkills(new URL("../skills", import.meta.url), { lazy: true }),
    maxTurns: 30,
    completionContract: {
      rules: [
        commandPassed({ tool: runTests }),
        completionRule(`${TEST_FILE} is as it was`, () => readTests() === originalTests),
      ],
      maxCorrections: 2,
    },
  });
}

function testRunner(project: string): Tool {
  return tool({
    name: "run_tests",
    description: "Run the project's tests.",
    execution: { idempotent: true },
    timeoutMs: 60_000,
    async run(_, { signal }) {
      // This runs code that a model wrote, so it gets none of our environment.
      const child = spawn(process.execPath, [TEST_FILE], { cwd: project, env: {}, signal, killSignal: "SIGKILL" });
      const [stdout, stderr, [code]] = await Promise.all([
        text(child.stdout),
        text(child.stderr),
        once(child, "close"),
      ]);
      return receipt({ result: stdout + stderr, exitCode: code ?? 1 });
    },
  });
}
