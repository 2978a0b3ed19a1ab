import { selectClientAuthMethod } from "../sdk.js";
import { oauthFetch } from "./authorization-server.js";
import { pendingKey } from "./login.js";
import type { OAuthContext } from "./oauth-context.js";
import { clientOf, readLogin, type SavedLogin } from "./saved-login.js";

/** `forgotten`: the tokens are deleted, but their issuer did not revoke them, so a copy would work until they expire. */
export type McpLogoutResult = "revoked" | "forgotten" | "not_logged_in";

export async function logout(context: OAuthContext): Promise<McpLogoutResult> {
  const { store, key } = context;
  // Under the lock, or a refresh that is under way would bring the login back.
  const login = await store.withLock(key, async () => {
    const saved = await readLogin(context);
    await store.delete(key);
    await store.delete(pendingKey(context));
    return saved;
  });
  if (!login) return "not_logged_in";
  const { refresh, access } = login.tokens;
  const isRefreshRevoked = refresh ? await revoke(context, login, refresh, "refresh_token") : undefined;
  const isAccessRevoked = await revoke(context, login, access, "access_token");
  // Many issuers cannot revoke an access token, and give it a short life instead.
  return (isRefreshRevoked ?? isAccessRevoked) ? "revoked" : "forgotten";
}

/** RFC 7009, which the SDK's client lacks. */
async function revoke(context: OAuthContext, login: SavedLogin, token: string, kind: string): Promise<boolean> {
  const metadata = login.server.authorizationServerMetadata;
  const endpoint = metadata && "revocation_endpoint" in metadata ? metadata.revocation_endpoint : undefined;
  if (typeof endpoint !== "string") return false;
  const client = clientOf(context, login);
  const { client_id, client_secret = "" } = client;
  const method = selectClientAuthMethod(client, metadata?.token_endpoint_auth_methods_supported ?? []);
  const body = new URLSearchParams({ token, token_type_hint: kind });
  const headers = new Headers();
  if (method === "client_secret_basic")
    headers.set("authorization", `Basic ${Buffer.from(`${client_id}:${client_secret}`).toString("base64")}`);
  else body.set("client_id", client_id);
  if (method === "client_secret_post") body.set("client_secret", client_secret);
  const request = { method: "POST", headers, body, redirect: "manual" } as const;
  const response = await oauthFetch(context)(endpoint, request).catch(() => undefined);
  await response?.body?.cancel();
  return response?.ok === true;
}
