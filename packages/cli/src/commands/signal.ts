import { NonokaError } from "@nonoka/core";
import { findEvent, hasEnded } from "@nonoka/core/internal";
import { ownershipOf, type SignalResult } from "@nonoka/runtime";
import type { Invocation } from "../invocation/execute.js";
import { EXIT } from "../invocation/exit-codes.js";
import { readJson } from "../runs/read-json.js";

export async function signal(
  cli: Invocation,
  options: { id?: string; owner?: string; tenant?: string },
  [sessionId = "", name = "", given]: readonly string[],
): Promise<number> {
  const { project, terminal } = cli;
  const config = await project.config();
  const events = await config.events();
  const event = findEvent(events, name);
  if (!event) {
    const names = events.map((each) => each.name).join(", ") || "none";
    throw new NonokaError(
      "invalid_event",
      `${config.path} has no event "${name}". Events: ${names}. To add one, export it from a module under "workflows".`,
    );
  }
  const data = await readJson(terminal, "The event's data", given, event.schema);
  const sent = await (await project.runner()).signal(sessionId, event, data, {
    id: options.id,
    ...ownershipOf(options),
  });
  if (cli.json) terminal.json({ ...sent, event: name });
  else if (sent.duplicate)
    terminal.print(`Session ${sent.sessionId} already had an event with this id. Nothing was sent.`);
  else terminal.print(`Sent ${name} to session ${sent.sessionId}.`);
  if (!sent.duplicate) showWhatFollows(cli, sent);
  return EXIT.completed;
}

function showWhatFollows({ terminal, project }: Invocation, { sessionId, status }: SignalResult): void {
  if (status === undefined)
    terminal.warn("There is no such session yet. The event is kept for 7 days, in case it comes.");
  else if (hasEnded(status))
    terminal.warn(`The session's run is over (${status}), so nothing waits for the event now.`);
  else if (status !== "running")
    terminal.command(project.commandLine("resume", sessionId), "go on with it, if no worker is running");
}
