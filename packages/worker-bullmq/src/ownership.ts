import { type Ownership, ownershipOf } from "@nonoka/runtime";
import { checkKeys, refuse } from "./checks.js";

/** A job's or a session's owner and tenant. */
export interface Owned {
  owner?: string | undefined;
  tenant?: string | null | undefined;
}

/** The Runner's options for a job. A null tenant is kept, since it hides the sessions that have one. */
export function ownershipOfJob({ owner, tenant }: Owned): Ownership {
  return { ...ownershipOf({ owner }), ...(tenant !== undefined && { tenant }) };
}

export function isSameOwner(one: Owned, other: Owned): boolean {
  return one.owner === other.owner && (one.tenant ?? null) === (other.tenant ?? null);
}

/**
 * Refuses unknown keys, and an owner or a tenant that is undefined. A misspelt or undefined owner would be missing from
 * the job's JSON, and the worker would then let the request reach anyone's session.
 */
export function checkRequest(what: string, request: Owned, others: readonly string[]): void {
  checkKeys(what, request, ["owner", "tenant", ...others]);
  for (const key of ["owner", "tenant"] as const) {
    const value = request[key];
    if (!(key in request) || (typeof value === "string" && value !== "") || (key === "tenant" && value === null))
      continue;
    const fault = value === undefined ? "undefined" : "not a name";
    refuse(`The "${key}" of ${what} is ${fault}. Give one, or leave the key out.`);
  }
}
