import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Pending } from "./exchange.js";

export interface Receipt {
  result: string;
  failed?: boolean;
  exitCode?: number;
  workspace?: { root: string; beforeDigest: string; afterDigest: string; modified: string[] };
}

const textFields = (...names: string[]): object => ({
  type: "object",
  properties: Object.fromEntries(names.map((name) => [name, { type: "string" }])),
  required: names,
});

export const TOOLS = [
  { name: "read_file", description: "Read a file.", parameters: textFields("path"), execution: { readOnly: true } },
  {
    name: "edit_file",
    description: "Replace the one place in a file where `old` occurs with `new`.",
    parameters: textFields("path", "old", "new"),
    execution: { mutatesWorkspace: true },
  },
  { name: "run_tests", description: "Run the tests." },
];

/** Runs a call in the folder. Whatever it changed is attested, even if that is nothing. */
export function runTool(root: string, call: Pending): Receipt {
  const before = digestsOf(root);
  const receipt = perform(root, call);
  if (call.tool !== "edit_file") return receipt;
  const after = digestsOf(root);
  const modified = Object.keys(after).filter((name) => after[name] !== before[name]);
  const [beforeDigest, afterDigest] = [sha256(JSON.stringify(before)), sha256(JSON.stringify(after))];
  return { ...receipt, workspace: { root, beforeDigest, afterDigest, modified } };
}

function perform(root: string, { tool, args }: Pending): Receipt {
  if (tool === "run_tests") {
    // This runs code that a model wrote, so it gets none of our environment, where the API keys are.
    const run = spawnSync(process.execPath, ["--test-reporter=tap", "test.mjs"], {
      cwd: root,
      env: {},
      timeout: 30_000,
    });
    return { result: `${run.stdout}${run.stderr}`, exitCode: run.status ?? 1 };
  }
  const files = readdirSync(root);
  const name = files.find((each) => each === args.path);
  if (name === undefined) return { failed: true, result: `There is no such file. Files: ${files.join(", ")}.` };
  const text = readFileSync(join(root, name), "utf8");
  if (tool === "read_file") return { result: text };

  const pieces = text.split(String(args.old));
  if (pieces.length !== 2) return { failed: true, result: `"old" must occur once, not ${pieces.length - 1} times.` };
  writeFileSync(join(root, name), pieces.join(args.new));
  return { result: `Edited ${name}.` };
}

function digestsOf(root: string): Record<string, string> {
  return Object.fromEntries(readdirSync(root).map((name) => [name, sha256(readFileSync(join(root, name)))]));
}

function sha256(data: string | Buffer): string {
  return createHash("sha256").update(data).digest("hex");
}
