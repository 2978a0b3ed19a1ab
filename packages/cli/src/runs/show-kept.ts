import type { SessionInfo } from "@nonoka/runtime";
import type { Invocation } from "../invocation/execute.js";
import { count } from "../terminal/figures.js";

export function describeKept(messages: number): string {
  return `← The agent has yet to read ${count(messages, "message")}.`;
}

/** Says that messages are kept, and how to start their run if no other is going to read them. */
export function showKept(
  { terminal, project }: Invocation,
  session: Pick<SessionInfo, "id" | "keptMessages" | "wakeAt"> | undefined,
): void {
  if (!session?.keptMessages) return;
  terminal.note(describeKept(session.keptMessages), "yellow");
  if ((session.wakeAt ?? Infinity) <= Date.now())
    terminal.command(project.commandLine("resume", session.id), "go on with it, if no worker is running");
}
