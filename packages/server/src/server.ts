import { randomBytes } from "node:crypto";
import { setMaxListeners } from "node:events";
import { messageOf } from "@nonoka/core/internal";
import type { Worker } from "@nonoka/runtime";
import { Hono } from "hono";
import { authenticator, tokenAuth } from "./access/auth.js";
import { Limiter } from "./access/limits.js";
import { catalogOf } from "./catalog.js";
import { chatRoutes } from "./chat/routes.js";
import { errorResponse, HttpError } from "./http/errors.js";
import { type Gateway, mount } from "./http/mount.js";
import { Responder } from "./http/responses.js";
import { type Api, checkOptions, type ServerOptions } from "./options.js";
import { runRoutes } from "./runs/routes.js";
import { serviceRoutes } from "./service/routes.js";
import { journalRoutes } from "./sessions/journal-routes.js";
import { sessionRoutes } from "./sessions/routes.js";
import { startWork } from "./worker.js";
import { workflowRoutes } from "./workflows/routes.js";

export interface NonokaServer {
  /** To mount in another Hono app: `host.route("/api", server.app)`. */
  readonly app: Hono;
  /** For any fetch-style host. */
  readonly fetch: (request: Request) => Promise<Response>;
  /** The bearer token that callers must send. Undefined with `auth`. */
  readonly token: string | undefined;
  /** Begins to resume sessions that are interrupted or due, and to keep schedules. `serve` calls it, and so does the first request. */
  start(): void;
  /** Ends open streams and stops its worker. Runs go on until the Runner is closed. */
  close(): void;
}

/** The HTTP API over a Runner. Making it does nothing, so a build may import it. To listen, see `serve`. */
export function createServer<Deps>(options: ServerOptions<Deps>): NonokaServer;
export function createServer(options: ServerOptions): NonokaServer {
  checkOptions(options);
  const { runner, deps, queue, keepAliveMs = 15_000, logger = console } = options;
  const { auth, token = randomBytes(32).toString("base64url") } = options;
  const closer = new AbortController();
  setMaxListeners(0, closer.signal);
  const api: Api = {
    runner,
    deps,
    queue,
    memoryScopes: options.memoryScopes,
    showTools: options.showTools ?? [],
    ...catalogOf(options),
    limiter: new Limiter(options.limits),
    closing: closer.signal,
    report: (message, error, sessionId) => logger.error({ sessionId, error: messageOf(error) }, message),
  };

  const app = new Hono().basePath(options.basePath ?? "/");
  const routes = [runRoutes, workflowRoutes, sessionRoutes, journalRoutes, chatRoutes].flatMap((of) => of(api));
  let worker: Worker | undefined;

  function start(): void {
    if (!closer.signal.aborted) worker ??= startWork(options);
  }

  const gateway: Gateway = {
    onRequest: start,
    authenticate: authenticator(auth ?? tokenAuth(token)),
    addressOf: options.addressOf,
    responder: new Responder(keepAliveMs),
  };
  for (const route of [...routes, ...serviceRoutes(api, routes)]) mount(app, route, api, gateway);
  app.notFound(({ req }) =>
    errorResponse(new HttpError("route_not_found", `There is no route ${req.method} ${req.path}. See openapi.json.`)),
  );

  return {
    app,
    fetch: async (request) => app.fetch(request),
    token: auth ? undefined : token,
    start,
    close() {
      closer.abort();
      void worker?.close();
    },
  };
}
