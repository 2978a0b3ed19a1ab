import type { Command } from "commander";
import { type Lazy, wholeNumber } from "./arguments.js";

export function declareServices(program: Command, lazy: Lazy): void {
  program
    .command("bridge")
    .description("let a host, such as an editor, run the tools: NDJSON on stdin and stdout")
    .action(lazy(async () => (await import("../commands/bridge.js")).bridge));
  program
    .command("serve")
    .description(
      "serve the agents and workflows over HTTP, to holders of the token in NONOKA_TOKEN or else of a new one",
    )
    .option("--port <port>", "0 for any free port", wholeNumber, 4820)
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .option("--queue [name]", 'leave the runs to workers, through the queue of this name (default: "runs")')
    .action(lazy(async () => (await import("../commands/serve.js")).serve));
  program
    .command("studio")
    .description("see every session in a browser, and answer what waits")
    .option("--port <port>", "0 for any free port", wholeNumber, 4821)
    .option("--by <name>", "who decides, for the record (default: your user name)")
    .action(lazy(async () => (await import("../commands/studio.js")).studio));
  program
    .command("worker")
    .description("go on with runs that are due, queued or interrupted, and keep the schedules")
    .option("--queue <name>", 'the queue\'s name, if the config has Postgres or Redis (default: "runs")')
    .option("--concurrency <count>", "how many runs to hold at once", wholeNumber, 50)
    .action(lazy(async () => (await import("../commands/worker.js")).worker));
}
