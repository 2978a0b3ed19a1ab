import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { messageOf } from "@nonoka/core/internal";
import { splitScopes } from "../config/oauth-config.js";
import { untilAborted } from "../connection/deadline.js";
import { Unauthorized } from "../connection/failures.js";
import { extractWWWAuthenticateParams } from "../sdk.js";
import { ClientTokens } from "./client-tokens.js";
import { configuredHeaders } from "./headers.js";
import { LoginTokens } from "./login-tokens.js";
import type { OAuthContext } from "./oauth-context.js";
import { StoreUnreadable } from "./saved-login.js";
import type { TokenSource } from "./token-source.js";

const STORE_POLL_MS = 2000;
/** When a server refuses even a new token, another is not asked for until this much later. */
const RENEWAL_PAUSE_MS = 30_000;

/** What one request was sent with. */
export interface Presented {
  headers: Headers;
  /** False if OAuth is off, or the server's `headers` gave an `Authorization`. */
  usesOAuth: boolean;
  token?: string | undefined;
  /** Why there is no token, if the store could not be read. */
  storeFault?: string;
}

interface Refusal {
  wasRenewed: boolean;
  /** What the server said. */
  detail: string;
}

/** Gives each request to a remote server its headers and its token, and says what to do when they are refused. */
export class Credentials {
  readonly oauth: OAuthContext;
  readonly #source: TokenSource;
  #renewalPausedUntil = 0;
  #hasHadToken = false;

  constructor(oauth: OAuthContext) {
    this.oauth = oauth;
    this.#source = oauth.settings.grant === "client_credentials" ? new ClientTokens(oauth) : new LoginTokens(oauth);
  }

  /** Throws `Unauthorized`, since nothing has been sent. */
  current(): Promise<Presented> {
    return this.#present(() => this.#source.current());
  }

  /** Other credentials than those that were refused, if there are any. */
  async renew(refused: Presented, { status }: Response): Promise<Presented | undefined> {
    const mayReplace = status === 401 && performance.now() >= this.#renewalPausedUntil;
    const next = await this.#present(() => (mayReplace ? this.#source.replace(refused.token) : this.#source.current()));
    return isDeepStrictEqual([...next.headers], [...refused.headers]) ? undefined : next;
  }

  accepted(): void {
    this.#renewalPausedUntil = 0;
  }

  /** Notes a refusal that stands, and gives the error that says what to do about it. */
  async refused(presented: Presented, response: Response, { wasRenewed, detail }: Refusal): Promise<Unauthorized> {
    const { status } = response;
    if (wasRenewed && status === 401) this.#renewalPausedUntil = performance.now() + RENEWAL_PAUSE_MS;
    const oauthFix = presented.usesOAuth ? await this.#oauthFix(presented, response) : undefined;
    const isFixed = !oauthFix && typeof this.oauth.config.headers !== "function";
    const fix = oauthFix ?? `Check its "headers"`;
    return new Unauthorized(`it answered HTTP ${status}${detail}. ${fix}`, { status, isFixed });
  }

  /** Undefined if the server seems to want a key of its own, and no OAuth. */
  async #oauthFix(presented: Presented, response: Response): Promise<string | undefined> {
    const { config, settings, loginHint } = this.oauth;
    if (presented.storeFault) return `Its login cannot be read: ${presented.storeFault}`;

    const { error, scope } = extractWWWAuthenticateParams(response);
    if (error === "insufficient_scope" && scope) {
      const lack = `It needs the scopes "${scope}".`;
      if (!(this.#source instanceof LoginTokens)) return `${lack} Add them to its "scopes"`;
      if (settings.scopes) return `${lack} Add them to its "scopes", and log in again. ${loginHint}`;
      await this.#source.addScopes(splitScopes([scope])).catch(() => {});
      return `${lack} ${loginHint}`;
    }
    if (this.#source instanceof ClientTokens) return `Check its "oauth" settings, and what its client may do`;
    if (presented.token && response.status === 403) return "The account that is logged in may not do this";
    const asksForLogin = presented.token || config.oauth || response.headers.has("www-authenticate");
    if (asksForLogin) return `It needs a login. ${loginHint}`;
    return config.headers ? undefined : `It needs a key in its "headers", or else a login. ${loginHint}`;
  }

  /** Resolves after `ms`, or sooner if the signal aborts or the saved login changes. It keeps no process alive. */
  async waitForChange(ms: number, signal: AbortSignal): Promise<void> {
    const isChanged = this.#source instanceof LoginTokens && !this.whyNoLogin() ? this.#source.watch() : undefined;
    const deadline = performance.now() + ms;
    for (let leftMs = ms; leftMs > 0 && !signal.aborted; leftMs = deadline - performance.now()) {
      await sleep(Math.min(STORE_POLL_MS, leftMs), undefined, { signal, ref: false }).catch(() => {});
      if (isChanged && !signal.aborted && (await untilAborted(signal, isChanged()).catch(() => false))) return;
    }
  }

  whyNoLogin(): string | undefined {
    const { config, settings } = this.oauth;
    if (config.oauth === false) return `its "oauth" is false`;
    if (settings.grant === "client_credentials") return "it gets its own tokens, by the client_credentials grant";
    const isSet = typeof config.headers === "object" && new Headers(config.headers).has("authorization");
    return isSet ? `its "headers" give an Authorization` : undefined;
  }

  async close(): Promise<void> {
    if (this.#source instanceof LoginTokens) await this.#source.close();
  }

  async #present(getToken: () => Promise<string | undefined>): Promise<Presented> {
    const { config } = this.oauth;
    const headers = await configuredHeaders(this.oauth).catch((error) => {
      throw new Unauthorized(messageOf(error));
    });
    if (config.oauth === false || headers.has("authorization")) return { headers, usesOAuth: false };
    try {
      const token = await getToken();
      if (token) headers.set("authorization", `Bearer ${token}`);
      this.#hasHadToken ||= Boolean(token);
      return { headers, usesOAuth: true, token };
    } catch (error) {
      // Most servers need no login, and must not depend on a store that they never use.
      if (error instanceof StoreUnreadable && !this.#hasHadToken && !config.oauth)
        return { headers, usesOAuth: true, storeFault: error.reason };
      throw new Unauthorized(messageOf(error));
    }
  }
}
