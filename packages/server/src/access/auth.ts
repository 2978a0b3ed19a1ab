import { createHash, timingSafeEqual } from "node:crypto";
import { HttpError } from "../http/errors.js";
import type { ServerOptions } from "../options.js";

/** Someone who sees only their own sessions or, with `allOwners`, an operator who sees everyone's. */
export type Caller<Deps = unknown> = ({ owner: string; allOwners?: never } | { allOwners: true; owner?: never }) & {
  /** For the runs that this request starts or resumes in this process. */
  deps?: Deps;
  /** Recorded with their decisions. The owner by default. */
  name?: string | undefined;
  /** May answer pending calls. True by default: turn it off where approval belongs to staff. */
  mayDecide?: boolean | undefined;
  /** A plan calls tools with the caller's own arguments and no model between, so by default only operators may. */
  mayRunPlans?: boolean | undefined;
};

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

export function authenticator(auth: Auth): (request: Request) => Promise<Caller> {
  return async (request) => {
    const caller = await auth(request);
    if (!caller) {
      throw new HttpError("unauthorized", "The request has no valid credentials. Send Authorization: Bearer TOKEN.", {
        headers: { "www-authenticate": "Bearer" },
      });
    }
    // To the Runner, no owner means every owner: a user id that came out undefined must not get that far.
    const { owner, allOwners } = caller;
    if (owner === undefined ? allOwners === true : typeof owner === "string" && owner !== "") return caller;
    throw new Error('The auth callback must return { owner: "some id" }, { allOwners: true } or nothing.');
  };
}
