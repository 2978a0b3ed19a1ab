import { randomBytes } from "node:crypto";
import { NonokaError } from "@nonoka/core";
import { splitScopes } from "../config/oauth-config.js";
import { assertSecure, discover, isSameAddress } from "./authorization-server.js";
import { configuredClient, runFlow } from "./flow.js";
import type { OAuthContext } from "./oauth-context.js";
import { clientOf, isPast, parseRecord, type Registration, readLogin, tokensOf, writeLogin } from "./saved-login.js";

export const LOGIN_TIMEOUT_MS = 15 * 60_000;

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
  const { store, key, settings, config } = context;
  if (!redirectUri || !URL.canParse(redirectUri))
    throw new NonokaError("invalid_argument", `A login needs a "redirectUri": the whole address to come back to.`);
  const { server, scopes: asked } = await discover(context);
  const scopes = splitScopes(settings.scopes ?? [...asked, ...((await readLogin(context))?.scopes ?? [])]);
  const state = randomBytes(24).toString("base64url");
  const start = { server, scopes, redirectUri, state };
  const { authorizationUrl, codeVerifier, client } = await runFlow(context, {
    ...start,
    client: configuredClient(context),
  });
  if (!authorizationUrl || !codeVerifier || !client) throw new Error("it gave no address to log in at");
  assertSecure(authorizationUrl, config.url);

  const pending: PendingLogin = {
    ...start,
    client: settings.clientId ? { ...client, client_secret: undefined } : client,
    codeVerifier,
    expiresAt: Date.now() + LOGIN_TIMEOUT_MS,
  };
  await store.withLock(key, () => store.set(pendingKey(context), JSON.stringify(pending)));
  return authorizationUrl.href;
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

    const code = codeOf(answer, pending);
    const { tokens } = await runFlow(context, { ...pending, client: clientOf(context, pending), code });
    if (!tokens) throw new Error("it gave no token");
    const { server, client, scopes } = pending;
    await writeLogin(context, { server, client, scopes, tokens: tokensOf(tokens) });
  });
}

function codeOf(answer: URLSearchParams, { server }: PendingLogin): string {
  // RFC 9207: a code that another issuer gave must not be sent to this one.
  const issuer = answer.get("iss");
  const expected = server.authorizationServerMetadata?.issuer;
  if (issuer !== null && expected && !isSameAddress(issuer, expected))
    throw new Error(`the answer came from another issuer than ${expected}`);
  const error = answer.get("error");
  if (error === null) return answer.get("code") ?? "";
  const description = answer.get("error_description");
  throw new Error(`its authorisation server answered ${error}${description ? ` (${description})` : ""}`);
}
