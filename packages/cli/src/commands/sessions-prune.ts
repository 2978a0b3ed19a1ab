import { NonokaError, type RunStatus } from "@nonoka/core";
import { hasEnded, parseDuration } from "@nonoka/core/internal";
import { ownershipOf, type Runner, type SessionInfo } from "@nonoka/runtime";
import type { Invocation } from "../invocation/execute.js";
import { EXIT } from "../invocation/exit-codes.js";
import { allSessions } from "../sessions/pages.js";
import { count } from "../terminal/figures.js";

interface PruneOptions {
  olderThan: string;
  status?: RunStatus;
  agent?: string;
  owner?: string;
  tenant?: string;
  dryRun?: boolean;
}

export async function prune({ terminal, project, json }: Invocation, options: PruneOptions): Promise<number> {
  const { olderThan, status, agent, dryRun = false } = options;
  const cutoff = Date.now() - parseAge(olderThan);
  const runner = await project.runner();
  const deleted: string[] = [];
  let spared = 0;
  for await (const session of allSessions(runner, { status, agent, ...ownershipOf(options) })) {
    if (session.updatedAt > cutoff) continue;
    // A damaged row does not say when its session last changed. One that is due still has a message to send or read.
    const isOver = !session.damaged && hasEnded(session.status) && session.wakeAt === undefined;
    if (isOver && (dryRun || (await deleteUnlessTakenUp(runner, session)))) deleted.push(session.id);
    else spared++;
  }

  if (json) terminal.json({ deleted, spared, dryRun });
  else {
    if (dryRun) for (const id of deleted) terminal.print(id);
    const kept = spared > 0 ? ` Spared ${spared} paused, waiting, running, interrupted or damaged.` : "";
    terminal.print(`${dryRun ? "Would delete" : "Deleted"} ${count(deleted.length, "session")}.${kept}`);
  }
  return EXIT.completed;
}

async function deleteUnlessTakenUp(runner: Runner, { id, length }: SessionInfo): Promise<boolean> {
  try {
    return await runner.deleteSession(id, { ifLength: length });
  } catch (error) {
    if (error instanceof NonokaError && error.code === "session_busy") return false;
    throw error;
  }
}

function parseAge(text: string): number {
  const ms = parseDuration(text);
  if (ms !== undefined) return ms;
  throw new NonokaError(
    "invalid_argument",
    `"${text}" is not an age. Give a number and one of s, m (minutes), h, d or w, such as 30d, up to 100 years.`,
  );
}
