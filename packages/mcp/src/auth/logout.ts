import { metadataField, oauthFetch } from "./authorization-server.js";
import { authenticateClient } from "./client.js";
import { pendingKey } from "./login.js";
import type { OAuthContext } from "./oauth-context.js";
import { readLogin, type SavedLogin } from "./saved-login.js";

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
  const endpoint = metadataField(login.server, "revocation_endpoint");
  if (typeof endpoint !== "string") return false;
  const body = new URLSearchParams({ token, token_type_hint: kind });
  const headers = new Headers();
  authenticateClient(context, login, headers, body);
  const request = { method: "POST", headers, body, redirect: "manual" } as const;
  const response = await oauthFetch(context)(endpoint, request).catch(() => undefined);
  await response?.body?.cancel();
  return response?.ok === true;
}
