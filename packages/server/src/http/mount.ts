import { randomUUID } from "node:crypto";
import type { Context, Hono } from "hono";
import type { Caller } from "../access/auth.js";
import type { Limiter } from "../access/limits.js";
import type { Api, ServerOptions } from "../options.js";
import { errorResponse, serverClosed, statusOf, withoutAddresses } from "./errors.js";
import { readJson, validate } from "./input.js";
import type { Reply, Route } from "./route.js";
import { eventStream } from "./sse.js";

interface Guards {
  authenticate(request: Request): Promise<Caller>;
  addressOf: ServerOptions["addressOf"];
  limiter: Limiter;
}

const NOBODY: Caller = { owner: randomUUID() };

/** Guards go on each route, not on a wildcard, so they leave a host's own routes alone. */
export function mount(app: Hono, route: Route, api: Api, guards: Guards): void {
  app.on(route.method, route.path, async (c) => {
    const exchange = lifetimeOf(c.req.raw.signal, api.closing);
    let caller = NOBODY;
    /** Logs a fault of the server's, and returns what this caller may be told of it. */
    function fail(error: unknown): unknown {
      if (statusOf(error) >= 500 && !exchange.signal.aborted) api.report(`${route.name} failed.`, error);
      return caller.owner === undefined ? error : withoutAddresses(error);
    }
    let response: Response;
    let isStreaming = false;
    try {
      if (api.closing.aborted) throw serverClosed();
      if (!route.public) caller = await admit(c.req.raw, guards);
      const reply = await handle(c, route, caller, guards.limiter, exchange.signal);
      // Hono answers HEAD by dropping a GET's body, and nothing would ever end that stream.
      isStreaming = "frames" in reply && c.req.method !== "HEAD";
      if ("frames" in reply)
        response = eventStream({ ...reply, onError: (error) => reply.onError(fail(error)) }, api.keepAliveMs, exchange);
      else response = "json" in reply ? Response.json(reply.json, reply) : new Response(null, reply);
    } catch (error) {
      response = errorResponse(fail(error));
    }
    if (!isStreaming) exchange.abort();
    response.headers.set("cache-control", "no-store, no-transform");
    response.headers.set("x-content-type-options", "nosniff");
    return c.newResponse(response.body, response);
  });
}

async function handle(c: Context, route: Route, caller: Caller, limiter: Limiter, ended: AbortSignal): Promise<Reply> {
  return route.handle({
    url: new URL(c.req.url),
    caller,
    param: (name) => c.req.param(name) ?? "",
    query: route.query && validate(route.query, c.req.query(), "query"),
    headers: route.headers && validate(route.headers, c.req.header(), "headers"),
    body: route.body && validate(route.body, await readJson(c.req.raw, limiter.bodyBytes, route.keepsDigits), "body"),
    ended,
    holdStream: () => limiter.holdStream(caller.owner, ended),
  });
}

async function admit(request: Request, { authenticate, addressOf, limiter }: Guards): Promise<Caller> {
  const address = addressOf?.(request) ?? undefined;
  // Those with no address share one count, so turning them away unheard would let anyone lock everyone out.
  if (address !== undefined) limiter.failedAuth.check(address);
  const caller = await authenticate(request).catch((error: unknown) => {
    if (statusOf(error) === 401) limiter.failedAuth.spend(address);
    throw error;
  });
  limiter.requests.spend(caller.owner);
  return caller;
}

/** Not `AbortSignal.any`, which on Node 20 keeps a little memory per request for as long as the server lives. */
function lifetimeOf(...causes: AbortSignal[]): AbortController {
  const lifetime = new AbortController();
  const end = (): void => lifetime.abort();
  for (const cause of causes) cause.addEventListener("abort", end);
  lifetime.signal.addEventListener("abort", () => {
    for (const cause of causes) cause.removeEventListener("abort", end);
  });
  if (causes.some(({ aborted }) => aborted)) end();
  return lifetime;
}
