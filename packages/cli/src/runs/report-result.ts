import { type Paradigm, redact, type Termination } from "@nonoka/core";
import type { Invocation } from "../invocation/execute.js";
import { EXIT } from "../invocation/exit-codes.js";
import { usageLine } from "../terminal/figures.js";
import { visibleJson } from "../terminal/plain-text.js";
import type { Followed } from "./follow-run.js";
import { sourceLine } from "./research.js";
import { showKept } from "./show-kept.js";
import { showPending } from "./show-pending.js";
import { showWaiting } from "./show-waiting.js";

/** Failures that a resume gets past, once the limit is raised or the cause is gone. */
const RESUMABLE = /^(max_.*|.*_timeout|model_error|context_overflow|crash_loop|invalid_workflow|error)$/;

/** Prints the answer, or why there is none, and returns the exit code. */
export function reportResult(cli: Invocation, { result, shownReply, vendorTools, needsWorker }: Followed): number {
  const { terminal } = cli;
  if (cli.json) terminal.json(vendorTools.length > 0 ? { ...result, vendorTools } : result);
  else if (result.status === "completed") {
    const answer = typeof result.data === "string" ? result.data : visibleJson(result.data, 2);
    if (!terminal.isShared) terminal.print(answer.replace(/\n$/, ""));
    else if (answer !== shownReply && !isSameJson(shownReply, result.data)) terminal.quote(answer);
    const sources = ("sources" in result && result.sources) || [];
    if (sources.length > 0) terminal.note("Sources:");
    for (const line of sources.map(sourceLine)) terminal.note(`  ${line}`);
  }

  terminal.note(`${result.status} · ${usageLine(result.usage)}`, "dim");
  if (result.status === "paused") showPending(cli, result.sessionId, result);
  if (result.status === "failed") showFailure(cli, result.sessionId, result.termination, result);
  if (result.status === "waiting") showWaiting(cli, result.sessionId, result);
  else if (needsWorker)
    terminal.command(cli.project.commandLine("worker"), "run the workflows that it started, if no worker is running");
  return EXIT[result.status];
}

/** For a command that ends with this run, and so leaves the messages that have come for the next. */
export async function reportLastResult(cli: Invocation, followed: Followed): Promise<number> {
  const exitCode = reportResult(cli, followed);
  const runner = await cli.project.runner();
  // The run's outcome stands, even if the store has gone since.
  showKept(cli, await runner.describeSession(followed.result.sessionId).catch(() => undefined));
  return exitCode;
}

export function showFailure(
  { terminal, project }: Invocation,
  sessionId: string,
  { reason, message }: Termination,
  { paradigm, final }: { paradigm?: Paradigm; final?: true } = {},
): void {
  terminal.note(`✗ ${reason}: ${redact(message)}`, "red");
  const isResumable = RESUMABLE.test(reason) || (paradigm === "workflow" && reason === "step_failed");
  if (isResumable && !final) terminal.command(project.commandLine("resume", sessionId), "once the cause is gone");
}

function isSameJson(text: string, data: unknown): boolean {
  try {
    return visibleJson(JSON.parse(text)) === visibleJson(data);
  } catch {
    return false;
  }
}
