import {
  auth,
  type OAuthClientInformationMixed,
  type OAuthClientProvider,
  type OAuthServerInfo,
  type OAuthTokens,
} from "../sdk.js";
import { oauthFetch } from "./authorization-server.js";
import type { OAuthContext } from "./oauth-context.js";

/** What one pass through the SDK's flow starts from. It fills in the rest. */
export interface Flow {
  server: OAuthServerInfo;
  scopes: readonly string[];
  client?: OAuthClientInformationMixed | undefined;
  /** Without it, the grant is client credentials. */
  redirectUri?: string;
  state?: string;
  codeVerifier?: string;
  code?: string;
  authorizationUrl?: URL;
  tokens?: OAuthTokens;
}

/** The SDK works on a copy in memory, so a flow that fails never touches the login that is saved. */
export async function runFlow(context: OAuthContext, start: Flow): Promise<Flow> {
  const { config, diagnostics } = context;
  const flow = { ...start };
  const scope = flow.scopes.join(" ") || undefined;
  const provider: OAuthClientProvider = {
    redirectUrl: flow.redirectUri,
    clientMetadata: {
      client_name: "Nonoka",
      redirect_uris: flow.redirectUri ? [flow.redirectUri] : [],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      token_endpoint_auth_method: registrationMethod(flow.server),
    },
    state: () => flow.state ?? "",
    discoveryState: () => flow.server,
    clientInformation: () => flow.client,
    saveClientInformation(client) {
      diagnostics.conceal(client.client_secret);
      flow.client = client;
    },
    tokens: () => undefined,
    saveTokens(tokens) {
      diagnostics.conceal(tokens.access_token, tokens.refresh_token);
      flow.tokens = tokens;
    },
    codeVerifier: () => flow.codeVerifier ?? "",
    saveCodeVerifier(codeVerifier) {
      flow.codeVerifier = codeVerifier;
    },
    redirectToAuthorization(url) {
      flow.authorizationUrl = url;
    },
    prepareTokenRequest: () =>
      flow.redirectUri ? undefined : new URLSearchParams({ grant_type: "client_credentials", ...(scope && { scope }) }),
  };
  diagnostics.conceal(flow.code, flow.codeVerifier, flow.client?.client_secret);
  await auth(provider, { serverUrl: config.url, authorizationCode: flow.code, scope, fetchFn: oauthFetch(context) });
  return flow;
}

/** The client that the config names, if it names one. */
export function configuredClient({ settings }: OAuthContext): OAuthClientInformationMixed | undefined {
  return settings.clientId ? { client_id: settings.clientId, client_secret: settings.clientSecret } : undefined;
}

/** A client with no secret, wherever the issuer allows one. */
function registrationMethod({ authorizationServerMetadata }: OAuthServerInfo): string {
  const supported = authorizationServerMetadata?.token_endpoint_auth_methods_supported ?? [];
  return ["none", "client_secret_basic", "client_secret_post"].find((method) => supported.includes(method)) ?? "none";
}
