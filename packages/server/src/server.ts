import { randomBytes } from "node:crypto";
import type { Worker } from "@nonoka/runtime";
import { Hono } from "hono";
import { authenticator, tokenAuth } from "./access/auth.js";
import { apiOf } from "./api.js";
import { chatRoutes } from "./chat/routes.js";
import { costRoutes } from "./costs/routes.js";
import { errorResponse, HttpError } from "./http/errors.js";
import { type Gateway, mount } from "./http/mount.js";
import { Responder } from "./http/responses.js";
import { mcpRoutes } from "./mcp/routes.js";
import type { ServerOptions } from "./options.js";
import { outlineRoutes } from "./outline/routes.js";
import { runRoutes } from "./runs/routes.js";
import { scheduleRoutes } from "./schedules/routes.js";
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
  const closer = new AbortController();
  const api = apiOf(options, closer.signal);
  const { auth, token = randomBytes(32).toString("base64url"), keepAliveMs = 15_000, mcp = {} } = options;

  const app = new Hono().basePath(options.basePath ?? "/");
  const features = [
    runRoutes,
    workflowRoutes,
    scheduleRoutes,
    sessionRoutes,
    journalRoutes,
    outlineRoutes,
    costRoutes,
    chatRoutes,
  ];
  const routes = features.flatMap((of) => of(api));
  if (mcp) routes.push(...mcpRoutes(api, mcp));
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
