import type { McpHeaders, McpServerConfig, McpTokenStore } from "@nonoka/mcp";
import type { Place } from "../file/place.js";
import { aFunction, importValue, withMethod } from "../modules/import-value.js";
import type { Modules } from "../modules/modules.js";
import type { McpServerSpec } from "../schema/mcp.js";

const TOKEN_STORE = withMethod<McpTokenStore>("a token store", "get", "set", "delete", "withLock");

/** An entry of an editor's file, or one under `mcp`, which may import things. */
export type ServerSource = { config: McpServerConfig } | { spec: McpServerSpec };

interface ServerOptions {
  server: McpServerConfig;
  tokenStore?: McpTokenStore | undefined;
}

export async function serverOptions(source: ServerSource, modules: Modules, place: Place): Promise<ServerOptions> {
  const options = "config" in source ? { server: source.config } : await withImports(source.spec, modules, place);
  const { server } = options;
  return "command" in server ? { server: { ...server, cwd: place.resolve(server.cwd ?? ".") } } : options;
}

async function withImports(spec: McpServerSpec, modules: Modules, place: Place): Promise<ServerOptions> {
  if ("command" in spec) return { server: spec };
  const { tokenStore, ...settings } = spec.oauth || {};
  const headers =
    spec.headers && "source" in spec.headers
      ? await importValue(modules, spec.headers.source, aFunction<McpHeaders>(), place.at("headers"))
      : spec.headers?.fixed;
  return {
    server: { ...spec, headers, oauth: spec.oauth && settings },
    tokenStore: tokenStore && (await importValue(modules, tokenStore, TOKEN_STORE, place.at("oauth", "token_store"))),
  };
}
