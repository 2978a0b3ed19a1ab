import type Anthropic from "@anthropic-ai/sdk";
import { type ModelRequest, NonokaError } from "@nonoka/core";

/** These stay on Anthropic's side, so one that runs twice does no harm. */
const ALLOWED = /^(web_search|web_fetch|code_execution)_\d+$/;
const RUN_BY_CLIENT = /^(bash|text_editor|computer|browser|memory|wait|custom)(_|$)/;
const USE_MCP = "would act in your systems with no approval, and again on a retry. Connect the server with @nonoka/mcp";

/** The agent's vendor tools, each with its name. Throws for one that Nonoka cannot let the vendor run. */
export function vendorToolsOf({ vendorTools = [], tools, providerOptions }: ModelRequest): Anthropic.ToolUnion[] {
  if (providerOptions?.mcp_servers) refuse(`"mcp_servers" in providerOptions ${USE_MCP}`);
  return vendorTools.map((tool) => {
    const type = String(tool.type ?? "custom");
    const name = ALLOWED.exec(type)?.[1] ?? refuse(`The vendor tool "${type}" ${faultOf(type)}`);
    if (tools.some((own) => own.name === name)) {
      refuse(`The vendor tool "${type}" is called "${name}", and so is one of the agent's tools. Rename that one`);
    }
    return { name, ...tool } as Anthropic.ToolUnion;
  });
}

function faultOf(type: string): string {
  if (type.startsWith("mcp")) return USE_MCP;
  if (RUN_BY_CLIENT.test(type)) return "is one that Anthropic leaves to your program to run. Define it with tool()";
  return `is not supported. Use a dated type of web_search, web_fetch or code_execution, such as "web_search_20250305"`;
}

function refuse(message: string): never {
  throw new NonokaError("invalid_agent", `${message}.`);
}
