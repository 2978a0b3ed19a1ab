import { randomBytes } from "node:crypto";
import { messageOf } from "@nonoka/core/internal";
import { Hono, type MiddlewareHandler } from "hono";
import { authenticator, tokenAuth } from "../access/auth.js";
import { errorResponse, statusOf } from "../http/errors.js";
import type { ServerOptions } from "../options.js";
import { type Listener, serve } from "../serve.js";
import { createServer } from "../server.js";
import { refuseSecondAnswers } from "./decisions.js";
import { guard } from "./guard.js";
import { readPage } from "./page.js";
import { showCalls, showStanding } from "./views.js";

export interface StudioOptions<Deps = unknown>
  extends Pick<
    ServerOptions<Deps>,
    "runner" | "agents" | "workflows" | "events" | "schedules" | "deps" | "queue" | "logger"
  > {
  /** 4821 by default. With 0, any free port. */
  port?: number | undefined;
  /** Recorded with the decisions that are made in it. */
  decidedBy?: string | undefined;
}

/** Serves the studio on 127.0.0.1. The `url` carries this launch's token. Nothing is resumed until someone asks. */
export async function serveStudio<Deps>(options: StudioOptions<Deps>): Promise<Listener> {
  const {
    runner,
    agents,
    workflows,
    events,
    schedules,
    deps,
    queue,
    logger = console,
    port = 4821,
    decidedBy,
  } = options;
  const page = await readPage();
  const token = randomBytes(32).toString("base64url");
  const hasToken = tokenAuth(token);
  const authenticate = authenticator(hasToken);
  const api = createServer({
    ...{ runner, agents, workflows, events, schedules, deps, queue, logger },
    auth: (request) => (hasToken(request) ? { allOwners: true, name: decidedBy } : undefined),
    recover: false,
    mcp: false,
  });

  const signedIn: MiddlewareHandler = ({ req }, next) => authenticate(req.raw).then(next);
  const app = new Hono()
    .use(guard)
    .post("/api/sessions/:id/resume", signedIn, refuseSecondAnswers(runner))
    .get("/api/sessions/:id/calls", signedIn, showCalls(runner))
    .get("/api/sessions/:id/standing", signedIn, showStanding(runner))
    .route("/api", api.app);
  for (const [path, { body, type }] of page) app.get(path, (c) => c.body(body, 200, { "content-type": type }));
  app.onError((error) => {
    if (statusOf(error) >= 500) logger.error({ error: messageOf(error) }, "The studio could not read a session.");
    return errorResponse(error);
  });

  const listener = await serve({ fetch: app.fetch, close: api.close }, { port });
  return { url: `${listener.url}/#token=${token}`, close: listener.close };
}
