import { NonokaError, own } from "@nonoka/core";
import type { RunResult, RunStream } from "@nonoka/runtime";
import type { Invocation } from "../invocation/execute.js";
import { StoppedShort } from "../invocation/stopped-short.js";
import { Progress } from "./progress.js";

const UNFINISHED: Record<string, string> = {
  runner_closed: "The process was told to stop before the run was over.",
  session_unfinished: "The session's last run is paused or interrupted. Resume it, cancel it, or use run --supersede.",
};

export interface Followed {
  result: RunResult<unknown>;
  /** The last reply that the progress showed. */
  shownReply: string;
}

export type StartRun = (options: { deps: unknown; signal: AbortSignal }) => RunStream<RunResult<unknown>>;

/** Starts a run and shows it. Ctrl-C cancels it. SIGTERM lets the call under way finish, and leaves it resumable. */
export async function followRun(cli: Invocation, start: StartRun): Promise<Followed> {
  const { terminal, project, signals } = cli;
  const controller = new AbortController();
  const progress = new Progress(terminal);
  const stream = start({ deps: await project.deps(), signal: controller.signal });
  try {
    await signals.handling(
      (stop) => {
        terminal.note(stop === "cancel" ? "Cancelling…" : "Finishing the call under way…", "yellow");
        if (stop === "cancel") controller.abort();
        else project.drain();
      },
      async () => {
        for await (const event of stream) {
          // Said at once: after a kill -9, this is how to find the run again.
          if (event.type === "session_created") terminal.note(`session ${stream.sessionId}`, "dim");
          progress.show(event);
        }
      },
    );
    return { result: await stream.result, shownReply: progress.shownReply };
  } catch (error) {
    throw withNextStep(cli, error, stream.sessionId);
  }
}

function withNextStep({ project }: Invocation, error: unknown, sessionId: string): unknown {
  const message = error instanceof NonokaError && own(UNFINISHED, error.code);
  return message ? new StoppedShort(error.code, message, sessionId, project.commandLine("resume", sessionId)) : error;
}
