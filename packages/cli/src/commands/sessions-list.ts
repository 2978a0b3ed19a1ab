import { redact } from "@nonoka/core";
import type { ListOptions, SessionInfo } from "@nonoka/runtime";
import type { Invocation } from "../invocation/execute.js";
import { EXIT } from "../invocation/exit-codes.js";
import { cost, duration } from "../terminal/figures.js";
import { oneLine } from "../terminal/plain-text.js";

const HEADINGS = ["SESSION", "AGENT", "STATUS", "UPDATED", "COST", "TASK"];

export async function list({ terminal, project, json }: Invocation, options: ListOptions): Promise<number> {
  const { status, agent, limit, cursor } = options;
  const page = await (await project.runner()).listSessions({ status, agent, limit, cursor });
  const sessions = page.sessions.map((session) => ({ ...session, title: redact(session.title) }));
  if (json) terminal.json({ ...page, sessions });
  else if (sessions.length === 0) terminal.note(status || agent ? "No session matches." : "There are no sessions yet.");
  else {
    const rows = [HEADINGS, ...sessions.map(cellsOf)];
    const widths = HEADINGS.map((_, column) => Math.max(...rows.map((cells) => cells[column]?.length ?? 0)));
    for (const cells of rows) {
      const lead = cells
        .slice(0, -1)
        .map((cell, column) => `${cell.padEnd(widths[column] ?? 0)}  `)
        .join("");
      const room = process.stdout.isTTY ? process.stdout.columns - lead.length - 5 : 60;
      terminal.printRow(
        (lead + (room < 4 ? "" : oneLine(cells.at(-1) ?? "", room))).trimEnd(),
        cells === HEADINGS ? "dim" : undefined,
      );
    }
    if (page.cursor !== undefined) {
      const next = Object.entries({ status, agent, limit, cursor: page.cursor }).filter(([, value]) => value);
      terminal.command(
        project.commandLine(
          "sessions list",
          undefined,
          next.map(([key, value]) => `--${key}=${value}`),
        ),
        "older ones",
      );
    }
  }
  return EXIT.completed;
}

function cellsOf({ id, agent, status, interrupted, updatedAt, usage, title }: SessionInfo): string[] {
  const age = Date.now() - updatedAt;
  return [
    id,
    agent,
    interrupted ? "interrupted" : status,
    age < 60_000 ? "now" : `${duration(age)} ago`,
    cost(usage),
    title,
  ];
}
