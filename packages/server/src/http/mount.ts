import { randomUUID } from "node:crypto";
import type { Context, Hono } from "hono";
import { type Principal, principalOf } from "../access/callers.js";
import type { Limiter } from "../access/limits.js";
import type { Api, ServerOptions } from "../options.js";
import { errorFor, errorResponse, HttpError, serverClosed, statusOf } from "./errors.js";
import { readJson, validate } from "./input.js";
import { lifetimeOf } from "./lifetime.js";
import type { Responder } from "./responses.js";
import type { Reply, Route } from "./route.js";

/** What stands between a request and its route. */
export interface Gateway {
  onRequest(): void;
  authenticate(request: Request): Promise<Principal>;
  addressOf: ServerOptions["addressOf"];
  responder: Responder;
}

const NOBODY = principalOf({ owner: randomUUID() });

/** Guards go on each route, not on a wildcard, so they leave a host's own routes alone. */
export function mount(app: Hono, route: Route, api: Api, gateway: Gateway): void {
  app.on(route.method, route.path, async (c) => {
    const exchange = lifetimeOf(c.req.raw.signal, api.closing);
    let caller = NOBODY;

    /** Logs a fault of the server's, and returns what this caller may be told of it. */
    function fail(error: unknown): unknown {
      if (statusOf(error) >= 500 && !exchange.signal.aborted) api.report(`${route.name} failed.`, error);
      return errorFor(caller.kind, error);
    }

    let response: Response;
    try {
      if (api.closing.aborted) throw serverClosed();
      gateway.onRequest();
      if (route.callers !== "public") caller = await admit(c.req.raw, gateway, api.limiter);
      assertMayUse(route, caller);
      const reply = await handle(c, route, caller, api.limiter, exchange.signal);
      const told = "frames" in reply ? { ...reply, onError: (error: unknown) => reply.onError(fail(error)) } : reply;
      response = gateway.responder.respond(told, caller.key, exchange);
      // Hono answers HEAD by dropping a GET's body, and nothing would ever end that stream.
      if (c.req.method === "HEAD") exchange.abort();
    } catch (error) {
      response = errorResponse(fail(error));
      exchange.abort();
    }
    response.headers.set("cache-control", "no-store, no-transform");
    response.headers.set("x-content-type-options", "nosniff");
    return c.newResponse(response.body, response);
  });
}

/** A route that names nobody is for nobody. */
function assertMayUse({ name, callers = [] }: Route, { kind }: Principal): void {
  if (callers === "public" || callers.includes(kind)) return;
  throw new HttpError("forbidden", `This caller may not use ${name}. It is for: ${callers.join(", ") || "nobody"}.`);
}

async function handle(
  c: Context,
  route: Route,
  caller: Principal,
  limiter: Limiter,
  ended: AbortSignal,
): Promise<Reply> {
  return route.handle({
    url: new URL(c.req.url),
    caller,
    param: (name) => c.req.param(name) ?? "",
    query: route.query && validate(route.query, c.req.query(), "query"),
    headers: route.headers && validate(route.headers, c.req.header(), "headers"),
    body: route.body && validate(route.body, await readJson(c.req.raw, limiter.bodyBytes, route.keepsDigits), "body"),
    ended,
    holdStream: () => limiter.holdStream(caller.key, ended),
    inTurn: (read) => limiter.inTurn(caller.key, read),
  });
}

async function admit(request: Request, { authenticate, addressOf }: Gateway, limiter: Limiter): Promise<Principal> {
  const address = addressOf?.(request) ?? "";
  // Those with no address share one count, so turning them away unheard would let anyone lock everyone out.
  if (address) await limiter.failedAuth.check(address);
  const caller = await authenticate(request).catch(async (error: unknown) => {
    if (statusOf(error) === 401) await limiter.failedAuth.spend(address);
    throw error;
  });
  await limiter.requests.spend(caller.key);
  return caller;
}
