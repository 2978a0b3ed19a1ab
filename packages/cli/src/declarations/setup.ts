import { type Command, Option } from "commander";
import { type Lazy, wholeNumber } from "./arguments.js";

export function declareSetup(program: Command, lazy: Lazy): void {
  program
    .command("init")
    .description("write a small project that answers at once")
    .argument("[folder]", "where to write it (default: here)")
    .action(lazy(async () => (await import("../commands/init.js")).init));
  program
    .command("check")
    .description("validate the config, and list each agent's models, tools and skills")
    .option("--live", "try each model with a few real requests, after saying what they may cost")
    .addOption(new Option("--waiting", "list the unfinished sessions that today's code would break").conflicts("live"))
    .option("-y, --yes", "with --live: send them without asking")
    .option("-a, --agent <name>", "with --live: only this agent's models")
    .option("--max-tokens <count>", "with --live: the most tokens in one reply (default: 2000)", wholeNumber)
    .action(lazy(async () => (await import("../commands/check.js")).check));
  program
    .command("migrate")
    .description("create or upgrade the tables in Postgres, for a role that may not do so itself")
    .option("--grant <role>", "let this role read and write them")
    .option("--url <url>", "connect with this URL in place of the config's (default: NONOKA_MIGRATE_URL)")
    .action(lazy(async () => (await import("../commands/migrate.js")).migrate));
}
