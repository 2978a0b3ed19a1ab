import { redact, type Trace } from "@nonoka/core";
import type { SessionView } from "@nonoka/runtime";
import type { Invocation } from "../invocation/execute.js";
import { EXIT } from "../invocation/exit-codes.js";
import { showFailure } from "../runs/report-result.js";
import { showPending } from "../runs/show-pending.js";
import { timelineOf } from "../sessions/timeline.js";
import { count, usageLine } from "../terminal/figures.js";

const LATEST_ENTRIES = 200;

export async function show(
  cli: Invocation,
  { all = false, jsonl }: { all?: boolean; jsonl?: boolean },
  [id = ""]: readonly string[],
): Promise<number> {
  const session = await cli.project.session(id, { messages: !jsonl && !cli.json });
  const trace = await (await cli.project.runner()).getTrace(id);
  const { agent, interrupted, createdAt, updatedAt, pending, answer } = session;
  const { spans, ...totals } = trace;
  const summary = { ...totals, agent, interrupted, createdAt, updatedAt, ...redact({ pending, answer }) };
  if (jsonl) {
    cli.terminal.json({ kind: "session", ...summary });
    for (const span of spans) cli.terminal.json({ sessionId: id, ...span });
  } else if (cli.json) cli.terminal.json({ ...summary, spans });
  else showTimeline(cli, session, trace, all);
  return EXIT.completed;
}

function showTimeline(cli: Invocation, session: SessionView, trace: Trace, all: boolean): void {
  const { terminal, project } = cli;
  const entries = timelineOf(trace, all ? Infinity : 120);
  const leftOut = all ? 0 : Math.max(entries.length - LATEST_ENTRIES, 0);
  terminal.printRow(`session ${session.id} · agent ${session.agent}`, "bold");
  if (leftOut > 0) terminal.printRow(`… ${count(leftOut, "earlier line")}, which --all shows`, "dim");
  for (const { text, tone, lead } of entries.slice(leftOut)) terminal.printRow(text, tone, lead);

  const { status, interrupted, termination, pending } = session;
  const waits = pending.length > 0 ? ` for ${pending.map(({ tool, kind }) => `${tool} (${kind})`).join(", ")}` : "";
  terminal.print("");
  terminal.printRow(`${interrupted ? "interrupted" : status}${waits} · ${usageLine(trace.usage)}`, "bold");
  const models = Object.entries(trace.usageByModel);
  if (models.length > 1)
    for (const [model, usage] of models) terminal.printRow(`  ${model} · ${usageLine(usage)}`, "dim");

  if (status === "paused") showPending(cli, session.id, pending);
  if (status === "failed" && termination) showFailure(cli, session.id, termination);
  if (interrupted) terminal.command(project.commandLine("resume", session.id), "no process is running it");
}
