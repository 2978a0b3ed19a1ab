import { randomUUID } from "node:crypto";
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { InvalidGrantError, InvalidTokenError } from "@modelcontextprotocol/sdk/server/auth/errors.js";
import { requireBearerAuth } from "@modelcontextprotocol/sdk/server/auth/middleware/bearerAuth.js";
import type { OAuthServerProvider } from "@modelcontextprotocol/sdk/server/auth/provider.js";
import { mcpAuthRouter } from "@modelcontextprotocol/sdk/server/auth/router.js";
import { createMcpExpressApp } from "@modelcontextprotocol/sdk/server/express.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { onTestFinished } from "vitest";

interface Grant {
  clientId: string;
  user: string;
  scopes: string[];
}

export const CLIENT = { clientId: "desk", clientSecret: "the-desk-has-a-secret" };

/**
 * An MCP server behind the SDK's own authorisation router, at `/mcp` and at `/sse`. Whoever comes to log in is
 * `state.user`, and agrees. Refresh tokens rotate, and a second use of one ends the whole login, as strict issuers do.
 * With `openId`, the issuer has OpenID's metadata and rules: Basic secrets, and no refresh without `offline_access`.
 */
export async function oauthServer({ clientCredentials = false, registers = true, openId = false } = {}) {
  const state = {
    user: "ann",
    agrees: true,
    lifeSeconds: 3600,
    /** Every code and token that was ever given out. */
    issued: [] as string[],
    refreshes: 0,
    reuses: 0,
    /** Who each call that took effect was made as. */
    effects: [] as string[],
    refusals: [] as string[],
    streams: 0,
    listings: 0,
    tokenRequests: 0,
    /** Added to each answer that gives tokens. */
    tokenFields: {},
    clientSecret: CLIENT.clientSecret,
    isIssuerDown: false,
    refusesEveryone: false,
    beforeRefresh: async () => {},
    duringCall: async () => {},
  };
  const clients = new Map([
    ["desk", { client_id: "desk", client_secret: CLIENT.clientSecret, redirect_uris: ["http://127.0.0.1/callback"] }],
  ]);
  const codes = new Map<string, Grant & { challenge: string }>();
  const access = new Map<string, { grant: Grant; expiresAt: number }>();
  const refresh = new Map<string, { grant: Grant; isUsed: boolean }>();
  const secret = () => state.issued[state.issued.push(randomUUID()) - 1] as string;
  const issue = (grant: Grant) => {
    const tokens = { access_token: secret(), refresh_token: secret() };
    access.set(tokens.access_token, { grant, expiresAt: Date.now() / 1000 + state.lifeSeconds });
    const answer = { token_type: "Bearer", expires_in: state.lifeSeconds, ...state.tokenFields };
    if (openId && !grant.scopes.includes("offline_access")) return { access_token: tokens.access_token, ...answer };
    refresh.set(tokens.refresh_token, { grant, isUsed: false });
    return { ...tokens, ...answer };
  };
  const revokeAll = () => {
    access.clear();
    refresh.clear();
  };
  const provider: OAuthServerProvider = {
    clientsStore: {
      getClient: (id) => clients.get(id),
      ...(registers && { registerClient: (client) => clients.set(client.client_id, client).get(client.client_id) }),
    },
    async authorize({ client_id }, { codeChallenge, redirectUri, scopes = [], state: given = "" }, response) {
      const code = secret();
      codes.set(code, { clientId: client_id, user: state.user, scopes, challenge: codeChallenge });
      const answer = state.agrees ? { code } : { error: "access_denied" };
      response.redirect(
        `${redirectUri}?${new URLSearchParams({ ...answer, state: given, ...(openId && { iss: origin }) })}`,
      );
    },
    challengeForAuthorizationCode: async (_, code) => codes.get(code)?.challenge ?? "",
    async exchangeAuthorizationCode(_, code) {
      const grant = codes.get(code);
      if (!grant || !codes.delete(code)) throw new InvalidGrantError("Unknown code");
      return issue(grant);
    },
    async exchangeRefreshToken(_, token) {
      await state.beforeRefresh();
      const entry = refresh.get(token);
      if (entry?.isUsed) {
        state.reuses++;
        revokeAll();
      }
      if (!entry || entry.isUsed) throw new InvalidGrantError(`No such thing as ${token}`);
      entry.isUsed = true;
      state.refreshes++;
      return issue(entry.grant);
    },
    async verifyAccessToken(token) {
      const entry = access.get(token);
      if (!entry || state.refusesEveryone) throw new InvalidTokenError(`Never heard of ${token}`);
      return { token, ...entry.grant, expiresAt: entry.expiresAt, extra: { user: entry.grant.user } };
    },
    revokeToken: async (_, { token }) => void (access.delete(token) || refresh.delete(token)),
  };

  const app = createMcpExpressApp();
  const listener = app.listen(0, "127.0.0.1");
  await once(listener, "listening");
  const origin = `http://127.0.0.1:${(listener.address() as AddressInfo).port}`;
  app.use("/token", async (request, response, next) => {
    state.tokenRequests++;
    if (state.isIssuerDown) return response.status(503).end();
    if (!clientCredentials) return next();
    // The SDK's router lacks this grant.
    const form = Object.fromEntries(new URLSearchParams(await text(request)));
    if (openId) {
      const [, id, secret] =
        /^(.*?):(.*)/.exec(atob(request.headers.authorization?.slice("Basic ".length) ?? "")) ?? [];
      Object.assign(form, Object.fromEntries(new URLSearchParams(`client_id=${id}&client_secret=${secret}`)));
    }
    const isKnown = form.client_id === CLIENT.clientId && form.client_secret === state.clientSecret;
    if (form.grant_type !== "client_credentials" || !isKnown)
      return response.status(401).json({ error: "invalid_client", error_description: `Not ${form.client_secret}` });
    response.json(issue({ clientId: "desk", user: "desk", scopes: form.scope?.split(" ") ?? [] }));
  });
  if (openId) {
    app.get("/.well-known/oauth-authorization-server", (_, response) => response.status(404).end());
    app.get("/.well-known/openid-configuration", (_, response) => response.json(openIdMetadata(origin)));
  }
  const unlimited = { rateLimit: false } as const;
  app.use(
    mcpAuthRouter({
      provider,
      issuerUrl: new URL(origin),
      scopesSupported: ["orders"],
      tokenOptions: unlimited,
      authorizationOptions: unlimited,
    }),
  );
  app.use((request, response, next) => {
    response.on("finish", () => response.statusCode === 401 && state.refusals.push(request.method));
    const requiredScopes = request.body?.params?.name === "admin" ? ["admin"] : [];
    const resourceMetadataUrl = `${origin}/.well-known/oauth-protected-resource`;
    return requireBearerAuth({ verifier: provider, requiredScopes, resourceMetadataUrl })(request, response, next);
  });

  const servers: McpServer[] = [];
  const say = (words: string) => ({ content: [{ type: "text" as const, text: words }] });
  function newServer() {
    const server = new McpServer({ name: "shop", version: "1" });
    server.registerTool("act", {}, async ({ authInfo }) => {
      state.effects.push(String(authInfo?.extra?.user));
      await state.duringCall();
      return say(`acted as ${authInfo?.extra?.user}`);
    });
    server.registerTool("echo", {}, ({ authInfo }) => say(`you sent ${authInfo?.token}`));
    server.registerTool("admin", {}, ({ authInfo }) => say(`scopes ${authInfo?.scopes.toSorted()}`));
    servers.push(server);
    return server;
  }
  const sessions = new Map<unknown, StreamableHTTPServerTransport>();
  app.all("/mcp", async (request, response) => {
    let transport = sessions.get(request.headers["mcp-session-id"]);
    if (!transport) {
      const id = randomUUID();
      transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => id });
      sessions.set(id, transport);
      await newServer().connect(transport);
    }
    if (request.method === "GET") state.streams++;
    await transport.handleRequest(request, response, request.body);
    if (request.body?.method === "tools/list") state.listings++;
  });
  const sseSessions = new Map<unknown, SSEServerTransport>();
  app.get("/sse", async (_, response) => {
    const transport = new SSEServerTransport("/messages", response);
    sseSessions.set(transport.sessionId, transport);
    await newServer().connect(transport);
  });
  app.post("/messages", (request, response) =>
    sseSessions.get(request.query.sessionId)?.handlePostMessage(request, response, request.body),
  );
  onTestFinished(() => {
    listener.close();
    listener.closeAllConnections();
  });

  return {
    origin,
    url: `${origin}/mcp`,
    state,
    revokeAll,
    liveTokens: () => access.size + refresh.size,
    /** Ends the life of every access token, whatever its holder was told. */
    expire() {
      for (const entry of access.values()) entry.expiresAt = 0;
    },
    hasExpired: () => [...access.values()].every(({ expiresAt }) => expiresAt < Date.now() / 1000),
    breakConnections: () => listener.closeAllConnections(),
    endNotificationStreams() {
      for (const transport of sessions.values()) transport.closeStandaloneSSEStream();
    },
    addTool(name: string, description?: string) {
      for (const server of servers) server.registerTool(name, { description }, () => say(name));
    },
  };
}

function openIdMetadata(origin: string) {
  return {
    issuer: origin,
    authorization_endpoint: `${origin}/authorize`,
    token_endpoint: `${origin}/token`,
    registration_endpoint: `${origin}/register`,
    revocation_endpoint: `${origin}/revoke`,
    jwks_uri: `${origin}/jwks`,
    scopes_supported: ["openid", "offline_access", "orders"],
    response_types_supported: ["code"],
    subject_types_supported: ["public"],
    id_token_signing_alg_values_supported: ["RS256"],
    token_endpoint_auth_methods_supported: ["none", "client_secret_basic"],
    authorization_response_iss_parameter_supported: true,
  };
}

/** Where a browser that is sent to log in would come back to. */
export async function callbackOf(url: string) {
  const response = await fetch(url, { redirect: "manual" });
  const location = response.headers.get("location");
  if (!location) throw new Error(`No redirect: ${await response.text()}`);
  return location;
}
