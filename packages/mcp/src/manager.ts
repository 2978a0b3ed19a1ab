import { type Capability, type LiveTools, NonokaError } from "@nonoka/core";
import { isObject, messageOf } from "@nonoka/core/internal";
import { explain } from "./auth/authorization-server.js";
import { fileTokenStore } from "./auth/file-token-store.js";
import { beginLogin, finishLogin } from "./auth/login.js";
import { logout, type McpLogoutResult } from "./auth/logout.js";
import { loginOnLoopback, type McpLoginOptions } from "./auth/loopback.js";
import type { OAuthContext } from "./auth/oauth-context.js";
import { checkTokenStore, type McpTokenStore } from "./auth/token-store.js";
import { checkServerConfig, type McpServerConfig } from "./config/server-config.js";
import { ManagedServer, type McpServer, type McpServerStatus } from "./server.js";

export interface McpManagerOptions {
  /** By name, which is the prefix of each server's tools. */
  servers: Readonly<Record<string, McpServerConfig>>;
  /** Told whenever a server's status changes. Without it, errors and problems are process warnings. */
  onStatus?: (status: McpServerStatus) => void;
  /** Where logins are kept. `fileTokenStore()` by default, which the `nonoka` command uses too. */
  tokenStore?: McpTokenStore;
  /** The sentence that tells a person how to log in to a server. It ends errors, which the model sees too. */
  loginHint?: (server: string) => string;
}

/**
 * Runs MCP servers and keeps them connected. It is itself a live registry of all their tools.
 *
 * @example
 * ```ts
 * import { McpManager } from "@nonoka/mcp";
 *
 * const mcp = new McpManager({ servers: { shop: { url: "https://shop.example/mcp" } } });
 * await mcp.start();
 * await runner.runReact(defineAgent({ name: "support", model: "openai/gpt-5", tools: [mcp] }), "Refund order 7");
 * await mcp.close();
 * ```
 */
export class McpManager implements LiveTools {
  readonly #servers: ReadonlyMap<string, ManagedServer>;
  #lists: readonly (readonly Capability[])[] = [];
  #tools: readonly Capability[] = Object.freeze([]);
  #isClosed = false;

  /** Checks the settings, and starts nothing. */
  constructor({
    servers,
    onStatus = warnOnce(),
    tokenStore = fileTokenStore(),
    loginHint = defaultHint,
  }: McpManagerOptions) {
    if (!isObject(servers)) {
      throw new NonokaError(
        "invalid_config",
        `McpManager needs "servers". For an editor's JSON, use parseMcpServers().`,
      );
    }
    const report = async (status: McpServerStatus): Promise<void> => {
      try {
        await onStatus(status);
      } catch (error) {
        process.emitWarning(`The onStatus of McpManager threw: ${messageOf(error)}`);
      }
    };
    const oauth = { store: checkTokenStore(tokenStore), loginHint };
    const names = Object.keys(servers).sort();
    this.#servers = new Map(
      names.map((name) => [name, new ManagedServer(name, checkServerConfig(name, servers[name]), oauth, report)]),
    );
  }

  /**
   * Starts the named servers, or all, together, and gives their statuses. One that fails is `failed` there, and the
   * rest work. Servers that are running are left alone, so it is safe to call again.
   */
  async start(names: readonly string[] = [...this.#servers.keys()]): Promise<McpServerStatus[]> {
    if (this.#isClosed) throw new NonokaError("mcp_closed", "This McpManager is closed. Make a new one.");
    const servers = names.map((name) => this.#find(name));
    await Promise.all(servers.map(({ supervisor }) => supervisor.start()));
    return servers.map((server) => server.status());
  }

  list(): readonly Capability[] {
    const lists = [...this.#servers.values()].map((server) => server.list());
    if (lists.some((list, index) => list !== this.#lists[index])) {
      this.#lists = lists;
      this.#tools = Object.freeze(lists.flat());
    }
    return this.#tools;
  }

  /** The live registry of one server. It is empty until the server has started. */
  server(name: string): McpServer {
    return this.#find(name);
  }

  status(): McpServerStatus[] {
    return [...this.#servers.values()].map((server) => server.status());
  }

  /**
   * Logs in from this machine. It listens on a loopback port for the browser to come back, and saves the tokens.
   *
   * @example
   * ```ts
   * import type { McpManager } from "@nonoka/mcp";
   *
   * declare const mcp: McpManager;
   *
   * await mcp.login("shop", { onUrl: (url) => console.log(`Open ${url}`) });
   * ```
   */
  async login(name: string, options: McpLoginOptions): Promise<void> {
    await this.#withOAuth(name, "login", (context) => loginOnLoopback(context, options));
    await this.#find(name).supervisor.retryCredentials();
  }

  /**
   * Begins a login in a web app, and gives the address to send the user to. They come back to `redirectUri`.
   *
   * @example
   * ```ts
   * import type { McpManager } from "@nonoka/mcp";
   *
   * declare const mcp: McpManager;
   *
   * const url = await mcp.beginLogin("shop", { redirectUri: "https://app.example/connected" });
   * const response = Response.redirect(url, 302);
   * ```
   */
  beginLogin(name: string, { redirectUri }: { redirectUri?: string } = {}): Promise<string> {
    return this.#withOAuth(name, "login", (context) => beginLogin(context, redirectUri));
  }

  /**
   * Finishes a login, given the address that the browser came back to. Any process with the same store can do so.
   *
   * @example
   * ```ts
   * import type { McpManager } from "@nonoka/mcp";
   *
   * declare const mcp: McpManager;
   * declare const request: Request;
   *
   * await mcp.finishLogin("shop", request.url);
   * ```
   */
  async finishLogin(name: string, callbackUrl: string | URL): Promise<void> {
    await this.#withOAuth(name, "login", (context) => finishLogin(context, String(callbackUrl)));
    await this.#find(name).supervisor.retryCredentials();
  }

  /** Forgets a server's tokens, for every process that shares the store, and asks their issuer to revoke them. */
  logout(name: string): Promise<McpLogoutResult> {
    return this.#withOAuth(name, "logout", logout);
  }

  /** Resolves once every server process has ended. Close the Runner first, or its calls in flight are in doubt. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([...this.#servers.values()].map(({ supervisor }) => supervisor.close()));
  }

  async #withOAuth<T>(
    name: string,
    action: "login" | "logout",
    work: (context: OAuthContext) => Promise<T>,
  ): Promise<T> {
    const { credentials, diagnostics } = this.#find(name).endpoint;
    if (!credentials) throw new NonokaError("invalid_argument", diagnostics.sentence("is a command, and has no login"));
    const reason = credentials.whyNoLogin();
    if (reason) throw new NonokaError("invalid_argument", diagnostics.sentence(`has no login, since ${reason}`));
    try {
      return await work(credentials.oauth);
    } catch (error) {
      if (error instanceof NonokaError) throw error;
      // The cause is dropped, since it may hold a secret.
      throw new NonokaError(
        "mcp_login_failed",
        diagnostics.sentence(`did not complete the ${action}: ${explain(error)}`),
      );
    }
  }

  #find(name: string): ManagedServer {
    const server = this.#servers.get(name);
    if (server) return server;
    const known = [...this.#servers.keys()].join(", ") || "none";
    throw new NonokaError("unknown_mcp_server", `There is no MCP server named "${name}". Servers: ${known}.`);
  }
}

function defaultHint(server: string): string {
  return `Run "nonoka mcp login ${server}", or call login() on the McpManager`;
}

/** So that an agent never silently goes without a server's tools. */
function warnOnce(): (status: McpServerStatus) => void {
  const previous = new Map<string, string[]>();
  return ({ name, error, problems }) => {
    const messages = error ? [error, ...problems] : problems;
    for (const message of messages)
      if (!previous.get(name)?.includes(message)) process.emitWarning(message, "McpWarning");
    previous.set(name, messages);
  };
}
