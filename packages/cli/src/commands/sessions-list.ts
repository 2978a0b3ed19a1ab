import { redact } from "@nonoka/core";
import { type ListOptions, ownershipOf, type SessionInfo } from "@nonoka/runtime";
import type { Invocation } from "../invocation/execute.js";
import { EXIT } from "../invocation/exit-codes.js";
import { cost, duration, timeLeft } from "../terminal/figures.js";
import { oneLine } from "../terminal/plain-text.js";
import type { Terminal } from "../terminal/terminal.js";

/** A column that is undefined for every session is left out. */
const COLUMNS: Record<string, (session: SessionInfo) => string | undefined> = {
  SESSION: ({ id }) => id,
  AGENT: ({ agent }) => agent,
  TENANT: ({ tenant }) => tenant,
  OWNER: ({ owner }) => owner && oneLine(owner, 40),
  STATUS: ({ damaged, interrupted, status }) => (damaged ? "damaged" : interrupted ? "interrupted" : status),
  UPDATED: ({ damaged, updatedAt }) => (damaged ? "unknown" : ago(Date.now() - updatedAt)),
  DUE: ({ wakeAt }) => (wakeAt === undefined ? undefined : dueIn(wakeAt - Date.now())),
  COST: ({ damaged, usage }) => (damaged ? "unknown" : cost(usage)),
  TASK: ({ title }) => title,
};

export async function list(
  { terminal, project, json }: Invocation,
  options: ListOptions & { tenant?: string },
): Promise<number> {
  const { status, agent, limit, cursor } = options;
  const filters = { status, agent, ...ownershipOf(options) };
  const page = await (await project.runner()).listSessions({ ...filters, limit, cursor });
  const sessions = page.sessions.map((session) => ({ ...session, title: redact(session.title) }));
  if (json) terminal.json({ ...page, sessions });
  else if (sessions.length === 0)
    terminal.note(Object.values(filters).some(Boolean) ? "No session matches." : "There are no sessions yet.");
  else {
    printTable(terminal, sessions);
    if (page.cursor !== undefined) {
      const next = Object.entries({ ...filters, limit, cursor: page.cursor }).filter(([, value]) => value);
      const flags = next.map(([key, value]) => `--${key}=${value}`);
      terminal.command(project.commandLine("sessions list", undefined, flags), "older ones");
    }
  }
  return EXIT.completed;
}

function printTable(terminal: Terminal, sessions: readonly SessionInfo[]): void {
  const columns = Object.entries(COLUMNS).filter(([, cell]) => sessions.some((each) => cell(each) !== undefined));
  const headings = columns.map(([heading]) => heading);
  const rows = [headings, ...sessions.map((session) => columns.map(([, cell]) => cell(session) ?? "-"))];
  const widths = headings.map((_, column) => Math.max(...rows.map((cells) => cells[column]?.length ?? 0)));
  for (const cells of rows) {
    const lead = cells
      .slice(0, -1)
      .map((cell, column) => `${cell.padEnd(widths[column] ?? 0)}  `)
      .join("");
    const room = process.stdout.isTTY ? process.stdout.columns - lead.length - 5 : 60;
    terminal.printRow(
      (lead + (room < 4 ? "" : oneLine(cells.at(-1) ?? "", room))).trimEnd(),
      cells === headings ? "dim" : undefined,
    );
  }
}

function dueIn(ms: number): string {
  return ms > 0 ? `in ${timeLeft(ms)}` : ago(-ms);
}

function ago(age: number): string {
  return age < 60_000 ? "now" : `${duration(age)} ago`;
}
