import { redact } from "@nonoka/core";
import { isScheduleSession, type SessionView } from "@nonoka/runtime";
import type { Invocation } from "../invocation/execute.js";
import { EXIT } from "../invocation/exit-codes.js";
import { showFailure } from "../runs/report-result.js";
import { showKept } from "../runs/show-kept.js";
import { showPending } from "../runs/show-pending.js";
import { showWaiting, showWaits } from "../runs/show-waiting.js";
import { type OpenTrace, openTrace } from "../sessions/pages.js";
import { timelineOf } from "../sessions/timeline.js";
import { count, usageLine } from "../terminal/figures.js";

const LATEST_ENTRIES = 200;

export async function show(
  cli: Invocation,
  { all = false, jsonl }: { all?: boolean; jsonl?: boolean },
  [id = ""]: readonly string[],
): Promise<number> {
  const session = await cli.project.session(id);
  const trace = await openTrace(await cli.project.runner(), id);
  const { agent, owner, tenant, interrupted, damaged, createdAt, updatedAt, pending, answer } = session;
  const { activeAgent, keptMessages, wakeAt, events, input, output } = session;
  const facts = { agent, activeAgent, owner, tenant, interrupted, damaged, createdAt, updatedAt, wakeAt, events };
  const summary = { ...trace.totals, ...facts, keptMessages, ...redact({ pending, answer, input, output }) };
  if (damaged) cli.terminal.warn("Its row in the store's index is damaged. This is what its journal holds.");
  if (jsonl) {
    await cli.terminal.jsonInTurn({ kind: "session", ...summary });
    for await (const span of trace.spans) await cli.terminal.jsonInTurn({ sessionId: id, ...span });
  } else if (cli.json) await cli.terminal.jsonWithList(summary, "spans", trace.spans);
  else await showTimeline(cli, session, trace, all);
  return EXIT.completed;
}

async function showTimeline(cli: Invocation, session: SessionView, trace: OpenTrace, all: boolean): Promise<void> {
  const { terminal, project } = cli;
  const { id, agent, activeAgent, tenant, owner } = session;
  const entries = await timelineOf(trace.spans, all ? Infinity : 120);
  const leftOut = all ? 0 : Math.max(entries.length - LATEST_ENTRIES, 0);
  const handedOff = activeAgent !== agent && { "now with": activeAgent };
  const names = Object.entries({ session: id, agent, ...handedOff, tenant, owner }).filter(([, name]) => name);
  terminal.printRow(names.map((pair) => pair.join(" ")).join(" · "), "bold");
  if (leftOut > 0) terminal.printRow(`… ${count(leftOut, "earlier line")}, which --all shows`, "dim");
  for (const { text, tone, lead } of entries.slice(leftOut)) terminal.printRow(text, tone, lead);

  const { status, interrupted, termination, pending } = session;
  const calls = pending.map(({ tool, kind, isQuestion }) => `${tool} (${isQuestion ? "question" : kind})`);
  const waits = calls.length > 0 ? ` for ${calls.join(", ")}` : "";
  terminal.print("");
  terminal.printRow(`${interrupted ? "interrupted" : status}${waits} · ${usageLine(trace.totals.usage)}`, "bold");
  const models = Object.entries(trace.totals.usageByModel);
  if (models.length > 1)
    for (const [model, usage] of models) terminal.printRow(`  ${model} · ${usageLine(usage)}`, "dim");

  if (isScheduleSession(session)) terminal.note("This session only holds a schedule's progress. A worker keeps it.");
  else if (status === "waiting") showWaiting(cli, session.id, session);
  if (status === "paused") showWaits(cli, session.id, { events: session.events });
  if (status === "paused") showPending(cli, session.id, session);
  if (status === "failed" && termination) showFailure(cli, session.id, termination, session);
  showKept(cli, session);
  if (interrupted) terminal.command(project.commandLine("resume", session.id), "no process is running it");
}
