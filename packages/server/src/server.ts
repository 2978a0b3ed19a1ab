import { randomBytes } from "node:crypto";
import { setMaxListeners } from "node:events";
import { messageOf } from "@nonoka/core/internal";
import { Hono } from "hono";
import { authenticator, tokenAuth } from "./access/auth.js";
import { Limiter } from "./access/limits.js";
import { chatRoutes } from "./chat/routes.js";
import { errorResponse, HttpError } from "./http/errors.js";
import { mount } from "./http/mount.js";
import { type Api, checkOptions, type ServerOptions } from "./options.js";
import { keepRecovering } from "./runs/recovery.js";
import { runRoutes } from "./runs/routes.js";
import { serviceRoutes } from "./service/routes.js";
import { journalRoutes } from "./sessions/journal-routes.js";
import { sessionRoutes } from "./sessions/routes.js";

export interface NonokaServer {
  /** To mount in another Hono app: `host.route("/api", server.app)`. */
  readonly app: Hono;
  /** For any fetch-style host. */
  readonly fetch: (request: Request) => Promise<Response>;
  /** The bearer token that callers must send. Undefined with `auth`. */
  readonly token: string | undefined;
  /** Ends open streams and stops recovering. Runs go on until the Runner is closed. */
  close(): void;
}

/** The HTTP API over a Runner. It begins to resume interrupted sessions at once, and listens nowhere: see `serve`. */
export function createServer<Deps>(options: ServerOptions<Deps>): NonokaServer;
export function createServer(options: ServerOptions): NonokaServer {
  checkOptions(options);
  const { runner, deps, queue, recover = { everyMs: 15_000 }, keepAliveMs = 15_000, logger = console } = options;
  const { auth, token = randomBytes(32).toString("base64url") } = options;
  const closer = new AbortController();
  setMaxListeners(0, closer.signal);
  const api: Api = {
    runner,
    deps,
    queue,
    keepAliveMs,
    agents: new Map(options.agents.map((agent) => [agent.name, agent])),
    closing: closer.signal,
    report: (message, error, sessionId) => logger.error({ sessionId, error: messageOf(error) }, message),
  };

  const app = new Hono().basePath(options.basePath ?? "/");
  const routes = [...runRoutes(api), ...sessionRoutes(api), ...journalRoutes(api), ...chatRoutes(api)];
  const authenticate = authenticator(auth ?? tokenAuth(token));
  const guards = { authenticate, addressOf: options.addressOf, limiter: new Limiter(options.limits) };
  for (const route of [...routes, ...serviceRoutes(api, routes)]) mount(app, route, api, guards);
  app.notFound(({ req }) =>
    errorResponse(new HttpError("route_not_found", `There is no route ${req.method} ${req.path}. See openapi.json.`)),
  );

  if (recover && !queue) void keepRecovering(api, recover.everyMs);
  return {
    app,
    fetch: async (request) => app.fetch(request),
    token: auth ? undefined : token,
    close: () => closer.abort(),
  };
}
