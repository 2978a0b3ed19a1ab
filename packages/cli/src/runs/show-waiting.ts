import type { Invocation } from "../invocation/execute.js";
import { moment } from "../terminal/figures.js";
import { oneLine, plainText } from "../terminal/plain-text.js";

const EVENTS_NAMED = 10;
/** A result holds no more names than this. */
const EVENTS_KNOWN = 100;

export interface Waits {
  wakeAt?: number | undefined;
  events?: readonly string[] | undefined;
}

/** Says until when and for which events a run waits, and what to run next. */
export function showWaiting(cli: Invocation, sessionId: string, waits: Waits): void {
  const { terminal, project } = cli;
  showWaits(cli, sessionId, waits);
  terminal.command(project.commandLine("worker"), "go on with every session as soon as it is due");
  terminal.command(project.commandLine("resume", sessionId), "or go on with this one yourself, once it is");
}

export function showWaits({ terminal, project }: Invocation, sessionId: string, { wakeAt, events = [] }: Waits): void {
  const [first] = events;
  if (first !== undefined) {
    const more = events.length - EVENTS_NAMED;
    const rest = more > 0 ? ` and ${events.length < EVENTS_KNOWN ? "" : "at least "}${more} more` : "";
    const names = events.slice(0, EVENTS_NAMED).map((name) => oneLine(name, 200));
    terminal.note(`◷ Waits for the event${events.length > 1 ? "s" : ""} ${names.join(", ")}${rest}`, "yellow");
  }
  if (wakeAt !== undefined)
    terminal.note(`◷ ${wakeAt > Date.now() ? "Waits until" : "Due since"} ${moment(wakeAt)}`, "yellow");
  // Control characters are shown as escapes, so a pasted command would name another event.
  if (first !== undefined && plainText(first) === first)
    terminal.command(
      project.commandLine("signal", [sessionId, first, "{}"]),
      "send it, with its data as JSON in place of {}",
    );
}
