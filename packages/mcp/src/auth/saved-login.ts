import { isObject, messageOf } from "@nonoka/core/internal";
import type { OAuthClientInformationMixed, OAuthServerInfo } from "../sdk.js";
import type { OAuthContext } from "./oauth-context.js";

export interface Tokens {
  access: string;
  refresh?: string | undefined;
  renewAt?: number | undefined;
  expiresAt?: number | undefined;
}

/** Who issues the tokens, and to which client. It is fixed at login, so the MCP server cannot redirect a refresh. */
export interface Registration {
  server: OAuthServerInfo;
  /** Without the secret of a client that the config names. */
  client: OAuthClientInformationMixed;
}

export interface SavedLogin extends Registration {
  tokens: Tokens;
  /** The scopes that it has, and those that the server has asked for since. The next login asks for them all. */
  scopes: string[];
}

export class StoreUnreadable extends Error {
  readonly reason: string;

  constructor(cause: unknown) {
    super(`its login cannot be read: ${messageOf(cause)}`);
    this.reason = messageOf(cause);
  }
}

export function isPast(time: number | undefined): boolean {
  return time !== undefined && Date.now() >= time;
}

/** A value that has been damaged counts as no login, and the next login replaces it. */
export async function readLogin({ store, key, diagnostics }: OAuthContext): Promise<SavedLogin | undefined> {
  let login: SavedLogin | undefined;
  try {
    login = parseRecord(await store.get(key));
  } catch (error) {
    throw new StoreUnreadable(error);
  }
  if (typeof login?.tokens?.access !== "string" || !Array.isArray(login.scopes)) return undefined;
  diagnostics.conceal(login.tokens.access, login.tokens.refresh, login.client.client_secret);
  return login;
}

export async function writeLogin({ store, key }: OAuthContext, login: SavedLogin): Promise<void> {
  await store.set(key, JSON.stringify(login));
}

export function parseRecord<T extends Registration>(text: string | null | undefined): T | undefined {
  try {
    const value: unknown = JSON.parse(text ?? "null");
    return isObject(value) && isObject(value.server) && isObject(value.client) ? (value as unknown as T) : undefined;
  } catch {
    return undefined;
  }
}
