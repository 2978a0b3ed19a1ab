import type { Command } from "commander";
import { type Lazy, named, wholeNumber } from "./arguments.js";

export function declareMcp(program: Command, lazy: Lazy): void {
  const mcp = program
    .command("mcp")
    .description("serve the agents and workflows as MCP tools on stdin and stdout, or log in to other MCP servers")
    .option(
      "--wait <seconds>",
      "how long a call waits before it answers that its run goes on (default: 45)",
      wholeNumber,
    )
    .option("--queue [name]", 'leave the runs to workers, through the queue of this name (default: "runs")')
    .action(lazy(async () => (await import("../commands/mcp-serve.js")).serveMcp));
  mcp
    .command("login")
    .description("log in to a remote MCP server, with OAuth")
    .argument("<name>", "the server, as the config names it", named)
    .option("--no-browser", "only print the address to open")
    .action(lazy(async () => (await import("../commands/mcp-login.js")).login));
  mcp
    .command("logout")
    .description("revoke and forget the tokens of a remote MCP server")
    .argument("<name>", "the server, as the config names it", named)
    .action(lazy(async () => (await import("../commands/mcp-login.js")).logout));
}
