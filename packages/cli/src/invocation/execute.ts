import { DecisionConflictError, NonokaError } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";
import { captureOutput } from "../terminal/capture-output.js";
import { Terminal } from "../terminal/terminal.js";
import { EXIT, exitCodeFor } from "./exit-codes.js";
import { Project } from "./project.js";
import { Signals } from "./signals.js";
import { StoppedShort } from "./stopped-short.js";

/** What every command is given. */
export interface Invocation {
  readonly terminal: Terminal;
  readonly signals: Signals;
  readonly project: Project;
  readonly json: boolean;
}

/** A command. It returns its exit code, and throws a `NonokaError` for anything that a user can put right. */
export type Action<Options> = (cli: Invocation, options: Options, args: readonly string[]) => Promise<number>;

/** Runs a command, reports what it throws, and closes what it opened. */
export async function execute<Options>(
  load: () => Promise<Action<Options>>,
  options: Options & { config?: string; json?: boolean },
  args: readonly string[],
): Promise<number> {
  const terminal = new Terminal();
  const project = new Project(options.config, (message) => terminal.warn(message));
  const cli = { terminal, project, signals: new Signals(), json: options.json === true };
  captureOutput((text) => terminal.stream(text, "printed"));
  try {
    const action = await load();
    return await Promise.race([action(cli, options, args), cli.signals.unhandled]);
  } catch (error) {
    return reportError(cli, error);
  } finally {
    await project.close().catch((error) => terminal.warn(`Could not shut down cleanly: ${messageOf(error)}`));
    await terminal.flush();
  }
}

/** Returns the exit code. Only a fault in the code gets a stack trace. */
export function reportError({ terminal, json }: Invocation, error: unknown): number {
  const isExpected = error instanceof NonokaError;
  const stopped = error instanceof StoppedShort ? error : undefined;
  if (json) terminal.json({ error: errorJson(error), sessionId: stopped?.sessionId });
  else terminal.error(!isExpected && error instanceof Error ? String(error.stack) : messageOf(error));
  if (stopped) terminal.command(stopped.command, stopped.comment);
  return isExpected ? exitCodeFor(error.code) : EXIT.failed;
}

export function errorJson(error: unknown): {
  code: string;
  message: string;
  decided?: DecisionConflictError["decided"];
} {
  const code = error instanceof NonokaError ? error.code : "unexpected";
  return { code, message: messageOf(error), ...(error instanceof DecisionConflictError && { decided: error.decided }) };
}
