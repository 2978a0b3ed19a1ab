import { type Discovered, discover, explain } from "./authorization-server.js";
import { redeemClientSecret } from "./grants.js";
import type { OAuthContext } from "./oauth-context.js";
import { isPast, type Tokens } from "./saved-login.js";
import type { TokenSource } from "./token-source.js";

/** Tokens by the client credentials grant. They are never stored, since any process can get its own. */
export class ClientTokens implements TokenSource {
  #renewing: Promise<string> | undefined;
  readonly #context: OAuthContext;
  #discovered: Discovered | undefined;
  #tokens: Tokens | undefined;

  constructor(context: OAuthContext) {
    this.#context = context;
  }

  async current(): Promise<string> {
    const tokens = this.#tokens;
    if (tokens && !isPast(tokens.renewAt)) return tokens.access;
    return this.#renew().catch((error) => {
      if (!tokens || isPast(tokens.expiresAt)) throw error;
      return tokens.access;
    });
  }

  async replace(refused: string | undefined): Promise<string> {
    return this.#tokens && this.#tokens.access !== refused ? this.#tokens.access : this.#renew();
  }

  #renew(): Promise<string> {
    this.#renewing ??= this.#obtain().finally(() => {
      this.#renewing = undefined;
    });
    return this.#renewing;
  }

  async #obtain(): Promise<string> {
    const context = this.#context;
    try {
      const discovered = this.#discovered ?? (await discover(context));
      this.#tokens = await redeemClientSecret(context, discovered);
      // Once an issuer has taken the secret, the MCP server cannot have it sent to another.
      this.#discovered = discovered;
      return this.#tokens.access;
    } catch (error) {
      throw new Error(`it got no token for its client, since ${explain(error)}. Check its "oauth" settings`);
    }
  }
}
