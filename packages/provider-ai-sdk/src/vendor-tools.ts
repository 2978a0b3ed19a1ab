import type { LanguageModelV3ProviderTool } from "@ai-sdk/provider";
import { type ModelRequest, NonokaError } from "@nonoka/core";
import { isObject } from "@nonoka/core/internal";
import type { SupportedModel } from "./specification.js";

/** These stay on the vendor's side, so one that runs twice does no harm. */
const ALLOWED = [
  "web_search",
  "web_search_preview",
  "web_fetch",
  "google_search",
  "enterprise_web_search",
  "browser_search",
  "x_search",
  "url_context",
  "google_maps",
  "file_search",
  "vertex_rag_store",
  "code_execution",
  "code_interpreter",
];
const RUN_BY_CLIENT = /^(bash|(local_)?shell|apply_patch|text_editor|computer|memory|custom)(_|$)/;
const REMOTE_MCP = "could act in your systems with no approval, and again on a retry. Use @nonoka/mcp for that server.";

/** The agent's vendor tools as the specification has them. Throws for one that Nonoka cannot let the vendor run. */
export function vendorToolsOf(request: ModelRequest, model: SupportedModel): LanguageModelV3ProviderTool[] {
  if (request.providerOptions?.mcpServers) throw refusal(`"mcpServers" in providerOptions ${REMOTE_MCP}`);
  const type = model.specificationVersion === "v2" ? "provider-defined" : "provider";
  return (request.vendorTools ?? []).map(({ id, args = {} }) => {
    const name = /^[\w-]+\.(\w+?)(_\d{8})?$/.exec(String(id))?.[1];
    if (!name || !isObject(args)) {
      throw refusal(`aiSdk() takes a vendor tool by the AI SDK's id, as in { id: "google.google_search", args: {} }.`);
    }
    if (!ALLOWED.includes(name)) throw refusal(`The vendor tool "${id}" ${faultOf(name)}`);
    if (request.tools.some((own) => own.name === name)) {
      throw refusal(
        `The vendor tool "${id}" is called "${name}", and so is one of the agent's tools. Rename that one.`,
      );
    }
    return { type, id, name, args } as LanguageModelV3ProviderTool;
  });
}

function faultOf(name: string): string {
  if (name.includes("mcp")) return REMOTE_MCP;
  if (RUN_BY_CLIENT.test(name)) return "is one that your program would have to run. Define it with tool().";
  return `is not supported. These are: ${ALLOWED.join(", ")}.`;
}

function refusal(message: string): NonokaError {
  return new NonokaError("invalid_agent", message);
}
