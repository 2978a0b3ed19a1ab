// The three ways to get tokens. Each is one request: the SDK's `auth()` would send a refused code or secret again.
import {
  ClientCredentialsProvider,
  exchangeAuthorization,
  fetchToken,
  type OAuthTokens,
  refreshAuthorization,
} from "../sdk.js";
import { type Discovered, oauthFetch } from "./authorization-server.js";
import { authenticateClient } from "./client.js";
import type { OAuthContext } from "./oauth-context.js";
import type { Registration, Tokens } from "./saved-login.js";

/** A token is renewed this long before it expires, or at half its life if that is later. */
const EARLY_MS = 60_000;

export async function redeemCode(
  context: OAuthContext,
  login: Registration & { codeVerifier: string; redirectUri: string },
  authorizationCode: string,
): Promise<Tokens> {
  const { server, codeVerifier, redirectUri } = login;
  context.diagnostics.conceal(authorizationCode, codeVerifier);
  const request = { ...tokenRequest(context, login), authorizationCode, codeVerifier, redirectUri };
  return tokensOf(context, await exchangeAuthorization(server.authorizationServerUrl, request));
}

export async function redeemRefreshToken(
  context: OAuthContext,
  login: Registration,
  refreshToken: string,
): Promise<Tokens> {
  const request = { ...tokenRequest(context, login), refreshToken };
  return tokensOf(context, await refreshAuthorization(login.server.authorizationServerUrl, request));
}

export async function redeemClientSecret(
  context: OAuthContext,
  { server, scopes: asked }: Discovered,
): Promise<Tokens> {
  const { clientId = "", clientSecret = "", scopes = asked } = context.settings;
  const issuer = server.authorizationServerUrl;
  const { addClientAuthentication, ...request } = tokenRequest(context, { server, client: { client_id: clientId } });
  const provider = new ClientCredentialsProvider({
    clientId,
    clientSecret,
    scope: scopes.join(" "),
    expectedIssuer: issuer,
  });
  return tokensOf(context, await fetchToken(Object.assign(provider, { addClientAuthentication }), issuer, request));
}

type TokenRequest = Omit<Parameters<typeof refreshAuthorization>[1], "refreshToken">;

function tokenRequest(context: OAuthContext, registration: Registration): TokenRequest {
  return {
    metadata: registration.server.authorizationServerMetadata,
    resource: registration.server.resourceMetadata?.resource,
    clientInformation: registration.client,
    addClientAuthentication: (headers, form) => authenticateClient(context, registration, headers, form),
    fetchFn: oauthFetch(context),
  };
}

function tokensOf({ diagnostics }: OAuthContext, { access_token, refresh_token, expires_in }: OAuthTokens): Tokens {
  diagnostics.conceal(access_token, refresh_token);
  const tokens = { access: access_token, refresh: refresh_token };
  if (!expires_in || expires_in < 0) return tokens;
  const lifeMs = expires_in * 1000;
  const expiresAt = Date.now() + lifeMs;
  return { ...tokens, expiresAt, renewAt: expiresAt - Math.min(EARLY_MS, lifeMs / 2) };
}
