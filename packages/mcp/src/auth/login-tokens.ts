import { waitAtMost } from "../connection/deadline.js";
import { OAuthError } from "../sdk.js";
import { explain } from "./authorization-server.js";
import { redeemRefreshToken } from "./grants.js";
import type { OAuthContext } from "./oauth-context.js";
import { isPast, readLogin, type SavedLogin, writeLogin } from "./saved-login.js";
import type { TokenSource } from "./token-source.js";

/** With these, an issuer says that the same refresh token will never work. */
const FINAL_ERRORS = ["invalid_grant", "invalid_client", "unauthorized_client"];
const CLOSE_WAIT_MS = 30_000;

/** The tokens of a person's login, which other processes use and refresh too. */
export class LoginTokens implements TokenSource {
  #renewing: Promise<string | undefined> | undefined;
  readonly #context: OAuthContext;
  /** Remembered and not deleted: the store may be about to get the token that replaced it. */
  #dead: { refresh: string; error: Error } | undefined;
  /** A refresh that the store failed to take. It is the only copy of the new refresh token. */
  #unsaved: { replaces: string; login: SavedLogin } | undefined;
  #lastSeen: string | undefined;

  constructor(context: OAuthContext) {
    this.#context = context;
  }

  async current(): Promise<string | undefined> {
    await this.#saveAgain();
    const tokens = (await this.#read())?.tokens;
    if (!tokens?.refresh || !isPast(tokens.renewAt)) return tokens?.access;
    return this.replace(tokens.access).catch((error) => {
      if (isPast(tokens.expiresAt)) throw error;
      return tokens.access;
    });
  }

  async replace(refused: string | undefined): Promise<string | undefined> {
    if (refused === undefined) return (await this.#read())?.tokens.access;
    // The refresh that is under way may be for an older token, and come back with this one.
    const shared = await this.#renewing;
    if (shared !== undefined && shared !== refused) return shared;
    this.#renewing ??= this.#locked(() => this.#refresh(refused)).finally(() => {
      this.#renewing = undefined;
    });
    return this.#renewing;
  }

  /** Gives a check of whether the login is another than the one that was last used. */
  watch(): () => Promise<boolean> {
    const seen = this.#lastSeen;
    return async () => (await readLogin(this.#context))?.tokens.access !== seen;
  }

  /** Makes the next login ask for these too, whichever process it runs in. */
  async addScopes(scopes: readonly string[]): Promise<void> {
    await this.#locked(async () => {
      const login = await this.#read();
      const added = scopes.filter((scope) => !login?.scopes.includes(scope));
      if (login && added.length > 0) await writeLogin(this.#context, { ...login, scopes: [...login.scopes, ...added] });
    });
  }

  /** A refresh that is under way or unsaved holds the only copy of the next refresh token. */
  async close(): Promise<void> {
    const saved = Promise.allSettled([this.#renewing]).then(() => this.#saveAgain());
    await waitAtMost(CLOSE_WAIT_MS, saved);
  }

  async #refresh(stale: string): Promise<string | undefined> {
    const context = this.#context;
    // Read again under the lock, since another process may have refreshed while this one waited.
    const login = await this.#read();
    if (!login?.tokens.refresh || login.tokens.access !== stale) return login?.tokens.access;
    const { refresh } = login.tokens;
    if (this.#dead?.refresh === refresh) throw this.#dead.error;

    const tokens = await redeemRefreshToken(context, login, refresh).catch((cause) => {
      if (!(cause instanceof OAuthError && FINAL_ERRORS.includes(cause.errorCode)))
        throw new Error(
          `its login could not be renewed, since ${explain(cause)}. If that lasts, log in again. ${context.loginHint}`,
        );
      this.#dead = { refresh, error: new Error(`its login has ended, since ${explain(cause)}. ${context.loginHint}`) };
      throw this.#dead.error;
    });
    const renewed = { ...login, tokens };
    const replaces = this.#unsaved?.login === login ? this.#unsaved.replaces : stale;
    this.#unsaved = await writeLogin(context, renewed).then(
      () => undefined,
      (error) => {
        const fault = `could not save its renewed login, and keeps it in memory until it can: ${explain(error)}`;
        process.emitWarning(context.diagnostics.sentence(fault), "McpWarning");
        return { replaces, login: renewed };
      },
    );
    return tokens.access;
  }

  async #saveAgain(): Promise<void> {
    if (!this.#unsaved) return;
    await this.#locked(async () => {
      const login = await this.#read();
      if (login && login === this.#unsaved?.login) await writeLogin(this.#context, login);
      this.#unsaved = undefined;
    }).catch(() => {});
  }

  async #read(): Promise<SavedLogin | undefined> {
    const saved = await readLogin(this.#context);
    this.#lastSeen = saved?.tokens.access;
    return saved && saved.tokens.access === this.#unsaved?.replaces ? this.#unsaved.login : saved;
  }

  #locked<T>(work: () => Promise<T>): Promise<T> {
    return this.#context.store.withLock(this.#context.key, work);
  }
}
