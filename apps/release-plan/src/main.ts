import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Runner, type RunResult } from "@nonoka/runtime";
import { sqliteStore } from "@nonoka/store-sqlite";
import { releasePlan, releaser } from "./release.js";
import { scratchRepository } from "./scratch.js";

const USAGE = "Usage: release-plan [prepare [REPOSITORY] | approve SESSION | reject SESSION]";
const EXIT_CODES = { completed: 0, failed: 1, usage: 2, paused: 3, waiting: 3, cancelled: 130 };

const runner = new Runner({
  checkpoint: sqliteStore({ path: process.env.NONOKA_STORE || ".nonoka/sessions.db" }),
  hooks: { onPlanStepEnd: ({ step, status }) => print(`  ${step}: ${status}`) },
});

try {
  process.exitCode = await main(process.argv.slice(2));
} catch (error) {
  print(error instanceof Error ? error.message : String(error), console.error);
  process.exitCode = EXIT_CODES.failed;
} finally {
  await runner.close();
}

async function main([command, target, ...rest]: string[]): Promise<number> {
  if (command === undefined) return demo();
  if (rest.length === 0 && command === "prepare") return report(await prepare(target));
  if (rest.length === 0 && target && (command === "approve" || command === "reject"))
    return report(await decide(target, command));
  console.error(USAGE);
  return EXIT_CODES.usage;
}

async function demo(): Promise<number> {
  const result = await prepare(undefined);
  const exitCode = report(result);
  if (result.status !== "paused") return exitCode;
  print("\nA second process approves. It knows only the session's id.");
  const args = [fileURLToPath(import.meta.url), "approve", result.sessionId];
  return spawnSync(process.execPath, args, { stdio: "inherit" }).status ?? EXIT_CODES.failed;
}

async function prepare(path: string | undefined): Promise<RunResult> {
  const repo = path === undefined ? await scratchRepository() : resolve(path);
  print(`Repository: ${repo}`);
  return runner.runPlan(releaser, releasePlan(repo));
}

/** Safe to repeat: with nothing left to decide, it goes on from a crash or gives the result again. */
async function decide(sessionId: string, type: "approve" | "reject"): Promise<RunResult> {
  const session = await runner.getSession(sessionId);
  const approvals = session?.pending.filter(({ kind }) => kind === "approval") ?? [];
  if (session && type === "reject" && approvals.length === 0)
    throw new Error("The session is not waiting for an approval.");
  return runner.resume(releaser, sessionId, {
    decisions: Object.fromEntries(approvals.map(({ id }) => [id, { type }])),
  });
}

function report(result: RunResult): number {
  if (result.status === "paused") {
    for (const { kind, args, reason } of result.pending) {
      print(
        kind === "approval" && args instanceof Object && "notes" in args
          ? `\n${args.notes}\n\nTo tag it: approve ${result.sessionId}`
          : `In doubt: ${reason}`,
      );
    }
  } else if ("termination" in result) print(result.termination.message, console.error);
  else if (result.status === "completed" && result.paradigm === "plan") print(`Tagged ${result.data.tag}.`);
  return EXIT_CODES[result.status];
}

/** Text from a repository must not be able to steer the terminal. */
function print(text: string, write = console.log): void {
  write(text.replace(/[^\P{Cc}\n\t]/gu, ""));
}
