import { isObject, messageOf } from "@nonoka/core/internal";
import {
  checkResourceAllowed,
  discoverOAuthServerInfo,
  extractWWWAuthenticateParams,
  type FetchLike,
  OAuthError,
  type OAuthServerInfo,
} from "../sdk.js";
import { configuredHeaders } from "./headers.js";
import type { OAuthContext } from "./oauth-context.js";

const REQUEST_TIMEOUT_MS = 30_000;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
const PING = JSON.stringify({ jsonrpc: "2.0", id: 0, method: "ping" });

export interface Discovered {
  server: OAuthServerInfo;
  /** What the MCP server asks for. */
  scopes: string[];
}

/** Asks the MCP server who issues its tokens, and asks that issuer for its addresses. */
export async function discover(context: OAuthContext): Promise<Discovered> {
  const { url } = context.config;
  const { resourceMetadataUrl, scope } = await challengeOf(context);
  const server = await serverInfo(context, resourceMetadataUrl);
  const resource = server.resourceMetadata?.resource;
  // Or a server could be given a token that was meant for another.
  if (resource && !checkResourceAllowed({ requestedResource: url, configuredResource: resource }))
    throw new Error(`it asks for tokens that are meant for ${resource}. Check its "url"`);
  const { issuer } = context.settings;
  if (issuer && !isSameAddress(issuer, server.authorizationServerUrl))
    throw new Error(`it names the authorisation server ${server.authorizationServerUrl}, which is not its "issuer"`);
  return { server, scopes: scope ? [scope] : (server.resourceMetadata?.scopes_supported ?? []) };
}

/** The SDK drops some fields of an OpenID issuer's metadata, such as where to revoke a token. This puts them back. */
async function serverInfo(context: OAuthContext, resourceMetadataUrl: URL | undefined): Promise<OAuthServerInfo> {
  let last: Response | undefined;
  const fetchFn: FetchLike = async (url, init) => {
    const response = await oauthFetch(context)(url, init);
    if (response.ok) last = response.clone();
    return response;
  };
  const server = await discoverOAuthServerInfo(context.config.url, { resourceMetadataUrl, fetchFn });
  const metadata = server.authorizationServerMetadata;
  if (!metadata) return server;
  return { ...server, authorizationServerMetadata: { ...((await last?.json()) as object), ...metadata } };
}

/** A field of the issuer's metadata that the SDK may not have checked. */
export function metadataField(server: OAuthServerInfo, name: string): unknown {
  return Reflect.get(server.authorizationServerMetadata ?? {}, name);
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
export function oauthFetch({ config }: OAuthContext): FetchLike {
  return async (url, init) => {
    assertSecure(url, config.url);
    const response = await fetch(url, { ...init, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) }).catch((error) => {
      const cause = isObject(error.cause) ? (error.cause.code ?? messageOf(error.cause)) : messageOf(error);
      throw new Error(`${new URL(url).origin} cannot be reached (${cause})`);
    });
    return withoutNulls(response);
  };
}

/** Many issuers write null for a field that they do not give. The SDK would refuse the answer, and its tokens with it. */
async function withoutNulls(response: Response): Promise<Response> {
  if (!response.ok || !response.body || !/json/i.test(response.headers.get("content-type") ?? "")) return response;
  const text = await response.text();
  try {
    return new Response(JSON.stringify(JSON.parse(text, (_, value) => value ?? undefined)), response);
  } catch {
    return new Response(text, response);
  }
}

/** Plain HTTP is only for this machine, and only if the MCP server is on it too. */
export function assertSecure(address: string | URL, serverUrl: string): void {
  const url = new URL(address);
  if (url.protocol === "https:" || (isLoopbackHttp(url) && LOOPBACK.test(new URL(serverUrl).hostname))) return;
  throw new Error(`OAuth needs an https:// address, and ${url.protocol}//${url.host} is not one`);
}

export function isLoopbackHttp({ protocol, hostname }: URL): boolean {
  return protocol === "http:" && LOOPBACK.test(hostname);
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
  return messageOf(error);
}
