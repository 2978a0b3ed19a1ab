import { isObject, messageOf } from "@nonoka/core/internal";
import { discoverOAuthServerInfo, extractWWWAuthenticateParams, OAuthError, type OAuthServerInfo } from "../sdk.js";
import { configuredHeaders } from "./headers.js";
import type { OAuthContext } from "./oauth-context.js";

const REQUEST_TIMEOUT_MS = 30_000;
const PING = JSON.stringify({ jsonrpc: "2.0", id: 0, method: "ping" });

type Fetch = (url: string | URL, init?: RequestInit) => Promise<Response>;

export interface Discovered {
  server: OAuthServerInfo;
  /** What the MCP server asks for. */
  scopes: string[];
}

/** Asks the MCP server who issues its tokens, and asks that issuer for its addresses. */
export async function discover(context: OAuthContext): Promise<Discovered> {
  const { url } = context.config;
  const { resourceMetadataUrl, scope } = await challengeOf(context);
  const server = await discoverOAuthServerInfo(url, { resourceMetadataUrl, fetchFn: oauthFetch(context) });
  const { issuer } = context.settings;
  if (issuer && !isSameAddress(issuer, server.authorizationServerUrl))
    throw new Error(`it names the authorisation server ${server.authorizationServerUrl}, which is not its "issuer"`);
  return { server, scopes: scope ? [scope] : (server.resourceMetadata?.scopes_supported ?? []) };
}

/** What the server says to a request with no token. */
async function challengeOf(context: OAuthContext): Promise<{ resourceMetadataUrl?: URL; scope?: string }> {
  const headers = await configuredHeaders(context);
  if (headers.has("authorization")) throw new Error(`its "headers" give an Authorization, so OAuth is not used`);
  headers.set("accept", "application/json, text/event-stream");
  headers.set("content-type", "application/json");
  // A server that speaks only SSE takes no POST at this address.
  for (const request of [{ method: "POST", body: PING }, { method: "GET" }]) {
    const response = await oauthFetch(context)(context.config.url, { ...request, headers, redirect: "manual" });
    await response.body?.cancel();
    if (response.status !== 404 && response.status !== 405) return extractWWWAuthenticateParams(response);
  }
  return {};
}

/** For every request of OAuth's own. It adds none of the server's `headers`, which are not for other hosts. */
export function oauthFetch({ config }: OAuthContext): Fetch {
  return async (url, init) => {
    assertSecure(url, config.url);
    return fetch(url, { ...init, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) }).catch((error) => {
      const cause = isObject(error.cause) ? (error.cause.code ?? messageOf(error.cause)) : messageOf(error);
      throw new Error(`${new URL(url).origin} cannot be reached (${cause})`);
    });
  };
}

/** Plain HTTP is only for this machine, and only if the MCP server is on it too. */
export function assertSecure(address: string | URL, serverUrl: string): void {
  const url = new URL(address);
  if (url.protocol === "https:" || (isLoopback(url) && isLoopback(new URL(serverUrl), true))) return;
  throw new Error(`OAuth needs an https:// address, and ${url.protocol}//${url.host} is not one`);
}

export function isLoopback({ protocol, hostname }: URL, allowsHttps = false): boolean {
  return (allowsHttps || protocol === "http:") && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

export function isSameAddress(a: string, b: string): boolean {
  const plain = (address: string): string =>
    (URL.canParse(address) ? new URL(address).href : address).replace(/\/$/, "");
  return plain(a) === plain(b);
}

/** An answer that could not be parsed is never quoted, since it may hold a token that we have not learnt. */
export function explain(error: unknown): string {
  if (error instanceof OAuthError) {
    const description = error.message.replace(/:? ?Invalid OAuth error response.*/s, "");
    return `its authorisation server answered ${error.errorCode}${description && ` (${description})`}`;
  }
  if (error instanceof SyntaxError || (isObject(error) && "issues" in error))
    return "its authorisation server gave an answer that OAuth does not allow";
  const message = messageOf(error);
  return /dynamic client registration/.test(message)
    ? `its authorisation server lets no client register itself. Register one there, and give its id under "oauth"`
    : message;
}
