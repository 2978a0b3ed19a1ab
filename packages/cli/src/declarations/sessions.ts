import { type Command, Option } from "commander";
import { collectNamed, type Lazy, named, wholeNumber } from "./arguments.js";

export function declareSessions(program: Command, lazy: Lazy): void {
  const sessions = program.command("sessions").description("list, show, export, delete, prune and erase sessions");
  const agent = new Option("-a, --agent <name>", "only this agent's or workflow's").argParser(named);
  const owner = new Option("--owner <name>", "only this owner's").argParser(named);
  const tenant = new Option("--tenant <name>", "only this tenant's").argParser(named);
  const status = (...choices: string[]): Option =>
    new Option("--status <status>", "only those with this status").choices(choices);
  sessions
    .command("list")
    .description("list sessions, newest first")
    .addOption(status("running", "interrupted", "paused", "waiting", "completed", "failed", "cancelled"))
    .addOption(agent)
    .addOption(owner)
    .addOption(tenant)
    .option("--limit <count>", "how many, up to 1000", wholeNumber, 20)
    .option("--cursor <cursor>", "go on from an earlier page")
    .action(lazy(async () => (await import("../commands/sessions-list.js")).list));
  sessions
    .command("show")
    .description("show what a session did, what it cost, why it stopped and what it waits for")
    .argument("<id>", "the session")
    .option("--all", "show the whole timeline and whole texts, however long")
    .option("--jsonl", "export the redacted trace as JSON Lines")
    .action(lazy(async () => (await import("../commands/sessions-show.js")).show));
  sessions
    .command("export")
    .description("print conversations as chat-format JSON Lines, for training")
    .argument("[ids...]", "the sessions (default: all that have completed)")
    .addOption(status("completed", "failed", "cancelled"))
    .addOption(agent)
    .addOption(owner)
    .addOption(tenant)
    .action(lazy(async () => (await import("../commands/sessions-export.js")).exportSessions));
  sessions
    .command("delete")
    .description("delete a session")
    .argument("<id>", "the session")
    .action(lazy(async () => (await import("../commands/sessions-delete.js")).remove));
  sessions
    .command("prune")
    .description("delete old sessions, but none that is paused, waiting, running or interrupted")
    .requiredOption("--older-than <age>", "the time since the last change, such as 30d or 12h")
    .addOption(status("completed", "failed", "cancelled"))
    .addOption(agent)
    .addOption(owner)
    .addOption(tenant)
    .option("--dry-run", "only say what would be deleted")
    .action(lazy(async () => (await import("../commands/sessions-prune.js")).prune));
  sessions
    .command("erase")
    .description("erase an owner's sessions, forks, memories and queued jobs, and cancel their runs")
    .argument("<owner>", "the owner", named)
    .option("--tenant <name>", "the owner's tenant", named)
    .addOption(new Option("--without-tenant", "the owner of this name who is in no tenant").conflicts("tenant"))
    .option("--memory-scope <scope>", "also erase the memories in this scope (repeatable)", collectNamed)
    .option("--queue <name>", "the queue's name, if the config has Postgres or Redis", named, "runs")
    .option("--dry-run", "only say which sessions would be erased")
    .option("-y, --yes", "erase without asking")
    .action(lazy(async () => (await import("../commands/sessions-erase.js")).erase));
  program
    .command("fork")
    .description("copy a session, up to a point where no call is open")
    .argument("<id>", "the session")
    .option("--at <number>", "the last record to copy, as `sessions show` numbers them", wholeNumber)
    .option("-s, --session <id>", "the copy's id")
    .action(lazy(async () => (await import("../commands/fork.js")).fork));
  program
    .command("replay")
    .description("run today's agent or workflow against a recorded session, with no model call and no tool effect")
    .argument("<id>", "the session")
    .action(lazy(async () => (await import("../commands/replay.js")).replay));
}
