import { Command, CommanderError } from "commander";
import type { Lazy } from "./declarations/arguments.js";
import { declareEvals } from "./declarations/evals.js";
import { declareMcp } from "./declarations/mcp.js";
import { declareRuns } from "./declarations/runs.js";
import { declareServices } from "./declarations/services.js";
import { declareSessions } from "./declarations/sessions.js";
import { declareSetup } from "./declarations/setup.js";
import { EXIT } from "./invocation/exit-codes.js";
import { VERSION } from "./version.js";

const FOOTER = `
Exit codes: 0 completed, 1 failed, 2 usage or config, 3 paused, 4 busy, 5 waiting, 6 not scored, 130 cancelled, 143 terminated.
Answers go to stdout, and progress to stderr.`;

/** Returns the exit code, once all output has been written. */
export async function runProgram(argv: readonly string[]): Promise<number> {
  let exitCode: number = EXIT.completed;
  const lazy: Lazy =
    (load) =>
    async (...given) => {
      const command = given.at(-1) as Command;
      const { execute } = await import("./invocation/execute.js");
      exitCode = await execute(load, command.optsWithGlobals(), command.args);
    };

  const program = new Command("nonoka")
    .description("Run agents that you can kill -9.")
    .version(VERSION)
    .option("-c, --config <file>", "the config file (default: the nearest nonoka.yaml)")
    .option("--json", "print the result as JSON, alone on stdout")
    .configureHelp({ showGlobalOptions: true })
    .addHelpText("after", FOOTER)
    .exitOverride();
  for (const declare of [declareSetup, declareRuns, declareSessions, declareEvals, declareServices, declareMcp])
    declare(program, lazy);

  try {
    await program.parseAsync(argv);
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return EXIT.completed;
    const message = error.code === "commander.help" ? "Name a command." : error.message.replace(/^error: /, "");
    if (argv.includes("--json")) console.log(JSON.stringify({ error: { code: "invalid_argument", message } }));
    return EXIT.usage;
  }
  return exitCode;
}
