import { createHash, timingSafeEqual } from "node:crypto";
import { HttpError } from "../http/errors.js";
import type { ServerOptions } from "../options.js";
import { type Principal, principalOf } from "./callers.js";

type Auth = NonNullable<ServerOptions["auth"]>;

export function tokenAuth(token: string): Auth {
  // Digests have one length, so the comparison tells nothing of the token's.
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  const expected = digest(token);
  return ({ headers }) => {
    const [, given = ""] = /^Bearer +(\S+)$/i.exec(headers.get("authorization") ?? "") ?? [];
    return timingSafeEqual(digest(given), expected) ? { allOwners: true } : undefined;
  };
}

export function authenticator(auth: Auth): (request: Request) => Promise<Principal> {
  return async (request) => {
    const caller = await auth(request);
    if (!caller) {
      throw new HttpError("unauthorized", "The request has no valid credentials. Send Authorization: Bearer TOKEN.", {
        headers: { "www-authenticate": "Bearer" },
      });
    }
    return principalOf(Object(caller));
  };
}
