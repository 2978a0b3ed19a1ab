import { Credentials } from "../auth/credentials.js";
import { type OAuthOptions, oauthContext } from "../auth/oauth-context.js";
import type { McpServerConfig, RemoteServerConfig, StdioServerConfig } from "../config/server-config.js";
import { Diagnostics } from "./diagnostics.js";

/** What all connections to one server share. */
export type Endpoint =
  | { config: StdioServerConfig; diagnostics: Diagnostics; credentials?: undefined }
  | { config: RemoteServerConfig; diagnostics: Diagnostics; credentials: Credentials };

export function endpointOf(name: string, config: McpServerConfig, oauth: OAuthOptions): Endpoint {
  const diagnostics = new Diagnostics(name, config);
  if ("command" in config) return { config, diagnostics };
  return { config, diagnostics, credentials: new Credentials(oauthContext(name, config, diagnostics, oauth)) };
}
