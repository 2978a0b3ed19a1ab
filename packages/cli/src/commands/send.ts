import { NonokaError } from "@nonoka/core";
import { ownershipOf } from "@nonoka/runtime";
import type { Invocation } from "../invocation/execute.js";
import { EXIT } from "../invocation/exit-codes.js";
import { readPrompt, warnOfUnreadStdin } from "../runs/read-input.js";

export async function send(
  { project, terminal, json }: Invocation,
  options: { afterRun?: boolean; requestId?: string; owner?: string; tenant?: string },
  [id = "", ...words]: readonly string[],
): Promise<number> {
  const whose = ownershipOf(options);
  // It must exist, or a mistyped id would begin a conversation that nobody reads.
  const session = await project.session(id, whose);
  if (session.paradigm === "workflow")
    throw new NonokaError(
      "invalid_argument",
      `Session "${id}" is a workflow's, which reads no messages. Use "signal".`,
    );
  warnOfUnreadStdin(terminal, words);
  const text = await readPrompt(words, [], 'nonoka send SESSION "Hello"');
  const agent = await project.runnableOf(session, { offline: true });
  const { sessionId, duplicate } = await (await project.runner()).send(agent, session.id, text, {
    ...whose,
    when: options.afterRun ? "after_run" : "next_turn",
    requestId: options.requestId,
    suspend: AbortSignal.abort(),
  });

  const { status, interrupted } = session;
  if (json) terminal.json({ sessionId, duplicate, status });
  else if (duplicate) terminal.print(`Session ${sessionId} already had a message with this id. Nothing was sent.`);
  else terminal.print(`Sent the message to session ${sessionId}.`);
  if (!duplicate && (status !== "running" || interrupted))
    terminal.command(project.commandLine("resume", sessionId), "go on with it, if no worker is running");
  return EXIT.completed;
}
