import { DecisionConflictError, NonokaError, type PendingCall, type RunEvent } from "@nonoka/core";
import { own } from "@nonoka/core/internal";
import type { RunResult, RunStream } from "@nonoka/runtime";
import type { Invocation } from "../invocation/execute.js";
import type { Stop } from "../invocation/signals.js";
import { StoppedShort } from "../invocation/stopped-short.js";
import { hasExpired } from "./decisions.js";
import { observe } from "./observe.js";
import { Progress } from "./progress.js";
import type { VendorToolUse } from "./research.js";

const UNFINISHED: Record<string, string> = {
  runner_closed: "The process was told to stop before the run was over.",
  session_unfinished:
    "The session's last run is paused, waiting or interrupted. Resume it, cancel it, leave it a message with send, or use run --supersede.",
};

export interface Followed {
  result: RunResult<unknown>;
  /** The last reply that the progress showed. */
  shownReply: string;
  /** The tools that a vendor ran while the run was followed. */
  vendorTools: VendorToolUse[];
  /** It has started a workflow in a session of its own. */
  needsWorker: boolean;
}

export type StartRun = (options: { deps: unknown; signal: AbortSignal }) => RunStream<RunResult<unknown>>;

interface FollowOptions {
  /** What a resumed run's events do not say again. */
  pending?: readonly PendingCall[];
  openSteps?: ReadonlyMap<string, string>;
  onEvent?: (event: RunEvent) => void;
}

/** Starts a run and shows it. Ctrl-C cancels it. SIGTERM lets the call under way finish, and leaves it resumable. */
export async function followRun(
  cli: Invocation,
  start: StartRun,
  { pending = [], openSteps = new Map(), onEvent }: FollowOptions = {},
): Promise<Followed> {
  const { terminal, project, signals } = cli;
  const controller = new AbortController();
  const progress = new Progress(terminal, pending, openSteps);
  const [runner, deps] = [await project.runner(), await project.deps()];
  const stream = start({ deps, signal: controller.signal });

  function show(event: RunEvent): void {
    // Said at once: after a kill -9, this is how to find the run again.
    if (event.type === "session_created") terminal.note(`session ${stream.sessionId}`, "dim");
    progress.show(event);
    onEvent?.(event);
  }
  function stop(how: Stop): void {
    terminal.note(how === "cancel" ? "Cancelling…" : "Finishing the call under way…", "yellow");
    if (how === "cancel") controller.abort();
    else project.drain();
  }
  try {
    const result = await signals.handling(stop, () => observe(runner, stream, show));
    const { shownReply, vendorTools, needsWorker } = progress;
    return { result, shownReply, vendorTools, needsWorker };
  } catch (error) {
    throw withNextStep(cli, error, stream.sessionId, pending);
  }
}

function withNextStep(
  { project }: Invocation,
  error: unknown,
  sessionId: string,
  pending: readonly PendingCall[],
): unknown {
  if (!(error instanceof NonokaError)) return error;
  const offer = (command: string, message: string, comment?: string): StoppedShort =>
    new StoppedShort(error.code, message, sessionId, project.commandLine(command, sessionId), comment);
  if (error.code === "fork_incomplete") return offer("sessions delete", error.message, "delete it");
  if (error.code === "crash_loop") return offer("resume", error.message, "once the cause is gone");
  if (error instanceof DecisionConflictError && error.decided.decision === "expire" && pending.some(hasExpired))
    return offer("resume", error.message, "close what has expired, and go on");
  const message = own(UNFINISHED, error.code);
  return message ? offer("resume", message) : error;
}
