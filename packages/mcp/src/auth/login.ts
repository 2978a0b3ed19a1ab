import { randomBytes } from "node:crypto";
import { NonokaError } from "@nonoka/core";
import { splitScopes } from "../config/oauth-config.js";
import { startAuthorization } from "../sdk.js";
import { assertSecure, type Discovered, discover, isSameAddress, metadataField } from "./authorization-server.js";
import { clientFor } from "./client.js";
import { redeemCode } from "./grants.js";
import type { OAuthContext } from "./oauth-context.js";
import { isPast, parseRecord, type Registration, readLogin, writeLogin } from "./saved-login.js";

export const LOGIN_TIMEOUT_MS = 15 * 60_000;
const OFFLINE_ACCESS = "offline_access";

/** A login whose browser has not come back. It is in the store, since another process may be the one to finish it. */
interface PendingLogin extends Registration {
  scopes: string[];
  redirectUri: string;
  state: string;
  codeVerifier: string;
  expiresAt: number;
}

export function pendingKey({ key }: OAuthContext): string {
  return `${key}-pending`;
}

/** Gives the address at which a person agrees. It replaces any earlier login that was left unfinished. */
export async function beginLogin(context: OAuthContext, redirectUri = context.settings.redirectUri): Promise<string> {
  const { store, key, config } = context;
  if (!redirectUri || !URL.canParse(redirectUri))
    throw new NonokaError("invalid_argument", `A login needs a "redirectUri": the whole address to come back to.`);
  const discovered = await discover(context);
  const { server } = discovered;
  const scopes = await scopesFor(context, discovered);
  const scope = scopes.join(" ") || undefined;
  const client = await clientFor(context, server, { redirectUri, scope });
  const state = randomBytes(24).toString("base64url");
  const { authorizationUrl, codeVerifier } = await startAuthorization(server.authorizationServerUrl, {
    metadata: server.authorizationServerMetadata,
    resource: server.resourceMetadata?.resource,
    clientInformation: client,
    redirectUrl: redirectUri,
    scope,
    state,
  });
  assertSecure(authorizationUrl, config.url);

  const expiresAt = Date.now() + LOGIN_TIMEOUT_MS;
  const pending: PendingLogin = { server, client, scopes, redirectUri, state, codeVerifier, expiresAt };
  await store.withLock(key, () => store.set(pendingKey(context), JSON.stringify(pending)));
  return authorizationUrl.href;
}

async function scopesFor(context: OAuthContext, { server, scopes: asked }: Discovered): Promise<string[]> {
  if (context.settings.scopes) return [...context.settings.scopes];
  const scopes = splitScopes([...asked, ...((await readLogin(context))?.scopes ?? [])]);
  // Without it, an OpenID issuer gives no refresh token. On its own, it would displace the issuer's default scopes.
  const isOffered = server.authorizationServerMetadata?.scopes_supported?.includes(OFFLINE_ACCESS);
  return isOffered && scopes.length > 0 ? splitScopes([...scopes, OFFLINE_ACCESS]) : scopes;
}

/** An address that does not answer this login throws `mcp_login_mismatch`, and leaves the login open. */
export async function finishLogin(context: OAuthContext, callbackUrl: string): Promise<void> {
  const { store, key, diagnostics } = context;
  const answer = new URLSearchParams(/\?([^#]*)/.exec(callbackUrl.trim())?.[1]);
  const mismatch = (fault: string): Error => new NonokaError("mcp_login_mismatch", diagnostics.sentence(fault));
  await store.withLock(key, async () => {
    const pending = parseRecord<PendingLogin>(await store.get(pendingKey(context)));
    if (!pending || isPast(pending.expiresAt)) throw mismatch("has no login under way. Begin again");
    if (!answer.has("code") && !answer.has("error"))
      throw mismatch(`needs the whole address that the browser came back to, which holds "code="`);
    if (answer.get("state") !== pending.state)
      throw mismatch(`got an answer to another login than its latest, since the "state" differs`);
    await store.delete(pendingKey(context));

    const tokens = await redeemCode(context, pending, codeOf(answer, pending));
    const { server, client, scopes } = pending;
    await writeLogin(context, { server, client, scopes, tokens });
  });
}

function codeOf(answer: URLSearchParams, { server }: PendingLogin): string {
  // RFC 9207: a code that another issuer gave must not be sent to this one.
  const issuer = answer.get("iss");
  const expected = server.authorizationServerMetadata?.issuer;
  if (issuer !== null && expected && !isSameAddress(issuer, expected))
    throw new Error(`the answer came from another issuer than ${expected}`);
  const error = answer.get("error");
  const description = answer.get("error_description");
  if (error !== null)
    throw new Error(`its authorisation server answered ${error}${description ? ` (${description})` : ""}`);
  if (issuer === null && metadataField(server, "authorization_response_iss_parameter_supported") === true)
    throw new Error(`the answer has no "iss", which ${expected} says it always gives`);
  return answer.get("code") ?? "";
}
