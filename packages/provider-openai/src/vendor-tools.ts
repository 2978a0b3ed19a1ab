import { type JsonObject, NonokaError } from "@nonoka/core";
import { isObject } from "@nonoka/core/internal";
import type { Dialect } from "./dialect.js";

const RUN_BY_CLIENT = /^(function|custom|namespace|computer|(local_)?shell|apply_patch|tool_search|programmatic_tool)/;
const UNGUARDED = "could act in your systems with no approval, and would act again when a request is retried";

/** A vendor's tools get no approval and run again on a retry, so only those that are safe to repeat may be sent. */
export function checkVendorTools(tools: readonly JsonObject[], { api }: Dialect): void {
  for (const tool of tools) {
    const fault = findFault(tool) ?? (api === "chat" ? NOT_ON_CHAT : undefined);
    if (fault) throw new NonokaError("invalid_agent", `The vendor tool ${JSON.stringify(tool.type ?? "")} ${fault}.`);
  }
}

const NOT_ON_CHAT =
  'cannot be sent on Chat Completions. Give the provider api: "responses", or use a search model and set web_search_options in providerOptions';

function findFault({ type, server_url, connector_id, container }: JsonObject): string | undefined {
  if (typeof type !== "string") return 'needs a "type", such as "web_search"';
  if (/mcp|connector/i.test(type) || server_url || connector_id) {
    return `${UNGUARDED}. Connect to the server with @nonoka/mcp instead`;
  }
  if (RUN_BY_CLIENT.test(type))
    return "needs the client to run calls. Define it with tool(), and list it in the agent's tools";
  if (type === "image_generation")
    return "makes images, which a reply cannot hold. Call the Images API from a tool() instead";
  const policy = isObject(container) ? container.network_policy : undefined;
  if (isObject(policy) && policy.type !== "disabled") return `${UNGUARDED}. Remove its network_policy`;
  return undefined;
}
