import { createHash } from "node:crypto";
import type { McpOAuthConfig } from "../config/oauth-config.js";
import type { RemoteServerConfig } from "../config/server-config.js";
import type { Diagnostics } from "../connection/diagnostics.js";
import type { McpTokenStore } from "./token-store.js";

export interface OAuthOptions {
  store: McpTokenStore;
  loginHint: (server: string) => string;
}

/** What every step of OAuth needs to know of one server. */
export interface OAuthContext {
  readonly config: RemoteServerConfig;
  readonly settings: McpOAuthConfig;
  readonly diagnostics: Diagnostics;
  readonly store: McpTokenStore;
  /** Where the store keeps this server's login. Whoever writes anything of this server's holds the lock on it. */
  readonly key: string;
  readonly loginHint: string;
}

export function oauthContext(
  name: string,
  config: RemoteServerConfig,
  diagnostics: Diagnostics,
  { store, loginHint }: OAuthOptions,
): OAuthContext {
  const settings = config.oauth || {};
  const { clientId, issuer, scopes = [] } = settings;
  // A changed setting finds no login, so a token never goes to another address, nor outlives a narrowing of its scopes.
  // The name lets two entries be two accounts on one server.
  const identity = JSON.stringify([name, new URL(config.url).href, clientId, issuer, [...scopes].sort()]);
  const key = createHash("sha256").update(identity).digest("hex");
  return { config, settings, diagnostics, store, key, loginHint: loginHint(name) };
}
