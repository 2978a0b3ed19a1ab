import type { MiddlewareHandler } from "hono";
import { errorResponse, HttpError } from "../http/errors.js";

/** Any port, so that the studio can be reached through an SSH tunnel. */
const LOOPBACK = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

const HEADERS = {
  "content-security-policy": [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "connect-src 'self'",
    "img-src 'self' data:",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    // With no policy allowed, the browser itself refuses to parse any string as markup.
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
  ].join("; "),
  "referrer-policy": "no-referrer",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "cache-control": "no-store, no-transform",
};

/** Keeps other sites out: one whose name has been pointed at this machine has a foreign Host, and any other a foreign Origin. */
export const guard: MiddlewareHandler = async (c, next) => {
  const [host = "", origin] = [c.req.header("host"), c.req.header("origin")];
  if (LOOPBACK.test(host) && (origin === undefined || origin === `http://${host}`)) await next();
  else
    c.res = errorResponse(
      new HttpError("forbidden", "The studio answers only its own page. Open the address that it printed."),
    );
  for (const [name, value] of Object.entries(HEADERS)) c.header(name, value);
};
