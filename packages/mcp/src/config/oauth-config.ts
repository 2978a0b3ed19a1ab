import { z } from "zod";

/**
 * How to get tokens for a remote server. With no setting, Nonoka registers itself as a client at each login.
 *
 * @example
 * ```ts
 * import type { McpOAuthConfig } from "@nonoka/mcp";
 *
 * declare const secret: string;
 *
 * // A person logs in, through a client that you have registered.
 * const person: McpOAuthConfig = { clientId: "desk", redirectUri: "http://localhost:8765/callback" };
 * // Nobody logs in: the program has an identity of its own.
 * const program: McpOAuthConfig = { grant: "client_credentials", clientId: "desk", clientSecret: secret };
 * ```
 */
export interface McpOAuthConfig {
  /** `"authorization_code"` by default, for which a person logs in. */
  grant?: "authorization_code" | "client_credentials";
  clientId?: string;
  clientSecret?: string;
  /** Without it, the scopes that the server asks for. */
  scopes?: readonly string[];
  /** Where the browser comes back to. By default `http://127.0.0.1:PORT/callback`, on any free port. */
  redirectUri?: string;
  /** The only authorisation server to deal with. Without it, the one that the MCP server names. */
  issuer?: string;
}

const word = z.string().trim().min(1);
const address = word.pipe(z.url({ protocol: /^https?$/, error: "expected an http:// or https:// address" }));

export const oauthSchema = z
  .strictObject({
    grant: z.enum(["authorization_code", "client_credentials"]).optional(),
    clientId: word.optional(),
    clientSecret: word.optional(),
    scopes: z.array(z.string()).transform(splitScopes).optional(),
    redirectUri: address.optional(),
    issuer: address.optional(),
  })
  .refine(({ clientId, clientSecret }) => clientId || !clientSecret, "a client secret needs its client id")
  .refine(
    ({ grant, clientSecret }) => grant !== "client_credentials" || clientSecret,
    "the client_credentials grant needs a client id and a client secret",
  );

/** Each text may hold several scopes, with spaces between them. */
export function splitScopes(texts: readonly string[]): string[] {
  return [...new Set(texts.flatMap((text) => text.match(/\S+/g) ?? []))];
}

export const OAUTH_SETTINGS: readonly string[] = Object.keys(oauthSchema.shape);
