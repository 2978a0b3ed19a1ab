import type { Command } from "commander";
import { type Lazy, named } from "./arguments.js";

export function declareMcp(program: Command, lazy: Lazy): void {
  const mcp = program.command("mcp").description("log in to MCP servers, and out of them");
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
