import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import type { Action } from "./invocation/execute.js";
import { EXIT } from "./invocation/exit-codes.js";
import { VERSION } from "./version.js";

/** A command's code is loaded only when it runs, so that `--help` loads no other package. */
type Lazy = <Options>(load: () => Promise<Action<Options>>) => (...given: unknown[]) => Promise<void>;

const FOOTER = `
Exit codes: 0 completed, 1 failed, 2 usage or config, 3 paused, 4 busy, 130 cancelled, 143 terminated.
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
  for (const declare of [declareSetup, declareRuns, declareSessions, declareServices]) declare(program, lazy);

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

function declareSetup(program: Command, lazy: Lazy): void {
  program
    .command("init")
    .description("write a small project that answers at once")
    .argument("[folder]", "where to write it (default: here)")
    .action(lazy(async () => (await import("./commands/init.js")).init));
  program
    .command("check")
    .description("validate the config, and list each agent's models, tools and skills")
    .option("--live", "try each model with a few real requests, after saying what they may cost")
    .option("-y, --yes", "with --live: send them without asking")
    .option("-a, --agent <name>", "with --live: only this agent's models")
    .option("--max-tokens <count>", "with --live: the most tokens in one reply (default: 2000)", wholeNumber)
    .action(lazy(async () => (await import("./commands/check.js")).check));
}

function declareRuns(program: Command, lazy: Lazy): void {
  const agent = new Option("-a, --agent <name>", "the agent, if the config has several");
  const session = new Option("-s, --session <id>", "the session to add to, which is created if need be");
  const owner = new Option("--owner <name>", "whose session it is, and so whose memories it uses").argParser(named);
  const tenant = new Option("--tenant <name>", "the organisation that it belongs to").argParser(named);
  const by = new Option("--by <name>", "who decides, for the record (default: your user name)");
  program
    .command("run")
    .description("run a prompt or a plan")
    .argument("[prompt...]", 'the prompt; with none, or for a "-", stdin is read')
    .addOption(agent)
    .addOption(session)
    .addOption(owner)
    .addOption(tenant)
    .option("--request-id <id>", "make the command safe to repeat: the same id goes on with the same run")
    .option("--supersede", "close the open calls of a paused or interrupted session")
    .option("--attach <file>", "add an image, a PDF or a text file (repeatable)", collect)
    .addOption(
      new Option("--plan <file>", "run a plan: a JSON or YAML file, or a name in the config").conflicts("attach"),
    )
    .action(lazy(async () => (await import("./commands/run.js")).run));
  program
    .command("chat")
    .description("talk to an agent, and approve its calls as they come")
    .addOption(agent)
    .addOption(session)
    .addOption(owner)
    .addOption(tenant)
    .addOption(by)
    .action(lazy(async () => (await import("./commands/chat.js")).chat));
  program
    .command("resume")
    .description("go on with a paused, interrupted or failed run")
    .argument("<id>", "the session")
    .option("--approve <call[=args]>", 'approve a call, with other arguments if given as JSON; or "all"', collect)
    .option("--reject <call[=reason]>", "reject a call", collect)
    .option("--retry <call>", "run again a call in doubt that did not happen", collect)
    .option("--result <call=json>", "answer an external call, or one in doubt that did happen", collect)
    .option("--receipt <call=json>", "as --result, with { result, exitCode, failed, truncated, workspace }", collect)
    .addOption(by)
    .action(lazy(async () => (await import("./commands/resume.js")).resume));
  program
    .command("cancel")
    .description("cancel a session's run, whichever process has it")
    .argument("<id>", "the session")
    .action(lazy(async () => (await import("./commands/cancel.js")).cancel));
}

function declareSessions(program: Command, lazy: Lazy): void {
  const sessions = program.command("sessions").description("list, show, delete, prune and erase sessions");
  const agent = new Option("-a, --agent <name>", "only this agent's").argParser(named);
  const owner = new Option("--owner <name>", "only this owner's").argParser(named);
  const tenant = new Option("--tenant <name>", "only this tenant's").argParser(named);
  const status = (...choices: string[]): Option =>
    new Option("--status <status>", "only those with this status").choices(choices);
  sessions
    .command("list")
    .description("list sessions, newest first")
    .addOption(status("running", "interrupted", "paused", "completed", "failed", "cancelled"))
    .addOption(agent)
    .addOption(owner)
    .addOption(tenant)
    .option("--limit <count>", "how many, up to 1000", wholeNumber, 20)
    .option("--cursor <cursor>", "go on from an earlier page")
    .action(lazy(async () => (await import("./commands/sessions-list.js")).list));
  sessions
    .command("show")
    .description("show what a session did, what it cost, why it stopped and what it waits for")
    .argument("<id>", "the session")
    .option("--all", "show the whole timeline and whole texts, however long")
    .option("--jsonl", "export the redacted trace as JSON Lines")
    .action(lazy(async () => (await import("./commands/sessions-show.js")).show));
  sessions
    .command("delete")
    .description("delete a session")
    .argument("<id>", "the session")
    .action(lazy(async () => (await import("./commands/sessions-delete.js")).remove));
  sessions
    .command("prune")
    .description("delete old sessions, but none that is paused, running or interrupted")
    .requiredOption("--older-than <age>", "the time since the last change, such as 30d or 12h")
    .addOption(status("completed", "failed", "cancelled"))
    .addOption(agent)
    .addOption(owner)
    .addOption(tenant)
    .option("--dry-run", "only say what would be deleted")
    .action(lazy(async () => (await import("./commands/sessions-prune.js")).prune));
  sessions
    .command("erase")
    .description("erase an owner's sessions, forks, memories and queued jobs, and cancel their runs")
    .argument("<owner>", "the owner", named)
    .option("--tenant <name>", "the owner's tenant", named)
    .addOption(new Option("--without-tenant", "the owner of this name who is in no tenant").conflicts("tenant"))
    .option("--memory-scope <scope>", "also erase the memories in this scope (repeatable)", collectNamed)
    .option("--queue <name>", "the queue's name, if the config has Redis", named, "runs")
    .option("--dry-run", "only say which sessions would be erased")
    .option("-y, --yes", "erase without asking")
    .action(lazy(async () => (await import("./commands/sessions-erase.js")).erase));
  program
    .command("fork")
    .description("copy a session, up to a point where no call is open")
    .argument("<id>", "the session")
    .option("--at <number>", "the last record to copy, as `sessions show` numbers them", wholeNumber)
    .option("-s, --session <id>", "the copy's id")
    .action(lazy(async () => (await import("./commands/fork.js")).fork));
  program
    .command("replay")
    .description("run today's agent against a recorded session, with no model call and no tool effect")
    .argument("<id>", "the session")
    .action(lazy(async () => (await import("./commands/replay.js")).replay));
}

function declareServices(program: Command, lazy: Lazy): void {
  program
    .command("bridge")
    .description("let a host, such as an editor, run the tools: NDJSON on stdin and stdout")
    .action(lazy(async () => (await import("./commands/bridge.js")).bridge));
  program
    .command("serve")
    .description("serve the agents over HTTP, to holders of the token in NONOKA_TOKEN or else of a new one")
    .option("--port <port>", "0 for any free port", wholeNumber, 4820)
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .option("--queue [name]", 'leave the runs to workers, through the queue of this name (default: "runs")')
    .action(lazy(async () => (await import("./commands/serve.js")).serve));
  program
    .command("studio")
    .description("see every session in a browser, and answer what waits")
    .option("--port <port>", "0 for any free port", wholeNumber, 4821)
    .option("--by <name>", "who decides, for the record (default: your user name)")
    .action(lazy(async () => (await import("./commands/studio.js")).studio));
  program
    .command("worker")
    .description("take runs from a queue in Redis, and take over those of workers that have died")
    .option("--queue <name>", "the queue's name", "runs")
    .option("--concurrency <count>", "how many runs to hold at once", wholeNumber, 50)
    .action(lazy(async () => (await import("./commands/worker.js")).worker));
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function collectNamed(text: string, earlier?: string[]): string[] {
  return collect(named(text), earlier);
}

/** A shell turns an unset variable into an empty word, which must not come to mean nobody, or everyone. */
function named(text: string): string {
  if (text.trim()) return text;
  throw new InvalidArgumentError("It is empty. Give a name, or leave the option out.");
}

function wholeNumber(text: string): number {
  if (/^\d{1,15}$/.test(text.trim())) return Number(text);
  throw new InvalidArgumentError("It must be a whole number.");
}
