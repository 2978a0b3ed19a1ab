import {
  type OAuthClientInformationMixed,
  type OAuthServerInfo,
  registerClient,
  selectClientAuthMethod,
} from "../sdk.js";
import { oauthFetch } from "./authorization-server.js";
import type { OAuthContext } from "./oauth-context.js";
import type { Registration } from "./saved-login.js";

/** A client with no secret comes first. */
const AUTH_METHODS = ["none", "client_secret_basic", "client_secret_post"];

/** The client that the config names, or else a newly registered one. */
export async function clientFor(
  context: OAuthContext,
  { authorizationServerUrl, authorizationServerMetadata: metadata }: OAuthServerInfo,
  { redirectUri, scope }: { redirectUri: string; scope: string | undefined },
): Promise<OAuthClientInformationMixed> {
  const { clientId } = context.settings;
  if (clientId) return { client_id: clientId };
  if (metadata && !metadata.registration_endpoint) {
    const fix = `Register one there, and give its id under "oauth"`;
    throw new Error(`its authorisation server lets no client register itself. ${fix}`);
  }
  const supported = metadata?.token_endpoint_auth_methods_supported ?? [];
  const clientMetadata = {
    client_name: "Nonoka",
    redirect_uris: [redirectUri],
    grant_types: ["authorization_code", "refresh_token"],
    response_types: ["code"],
    token_endpoint_auth_method: AUTH_METHODS.find((method) => supported.includes(method)) ?? "none",
  };
  const request = { metadata, clientMetadata, scope, fetchFn: oauthFetch(context) };
  return registerClient(authorizationServerUrl, request).catch((error) => {
    if (metadata) throw error;
    // With no metadata, the SDK has only guessed at the address.
    const fix = `Check its "url". If it takes a key and no login, put the key in its "headers"`;
    throw new Error(`no authorisation server was found at ${authorizationServerUrl}. ${fix}`);
  });
}

/** Says in a request which client sends it. The config's secret counts, since it may have changed since the login. */
export function authenticateClient(
  { settings, diagnostics }: OAuthContext,
  { server, client }: Registration,
  headers: Headers,
  form: URLSearchParams,
): void {
  const secret = settings.clientSecret ?? client.client_secret;
  diagnostics.conceal(secret);
  const supported = server.authorizationServerMetadata?.token_endpoint_auth_methods_supported ?? [];
  const method = selectClientAuthMethod({ ...client, client_secret: secret }, supported);
  if (secret && method === "client_secret_basic") {
    const id = escapeForBasic(client.client_id).replaceAll(":", "%3A");
    const credentials = btoa(`${id}:${escapeForBasic(secret)}`);
    diagnostics.conceal(credentials);
    headers.set("authorization", `Basic ${credentials}`);
    return;
  }
  form.set("client_id", client.client_id);
  if (secret && method === "client_secret_post") form.set("client_secret", secret);
}

/**
 * RFC 6749 has an issuer form-decode these, and the SDK does not encode them. Some issuers do not decode, so only
 * what decoding would change is escaped.
 */
function escapeForBasic(text: string): string {
  return text.replace(/[%+]|[^ -~]/gu, encodeURIComponent);
}
