import type { Ownership } from "@nonoka/runtime";
import { z } from "zod";

interface Common<Deps> {
  /**
   * For the runs that this request starts or resumes in this process. When staff act in a customer's session, the
   * server's `deps` are used instead, if it has any.
   */
  deps?: Deps;
  /** Recorded with their decisions. A customer's `owner` by default. */
  name?: string | undefined;
  /** With true, a customer may answer all of their own pending calls. With false, nobody may answer any. */
  mayDecide?: boolean;
  /** A plan calls tools with the caller's own arguments and no model between, so by default customers may not. */
  mayRunPlans?: boolean;
}

/** Sees their own conversations, and answers the calls that are `by: "owner"`. */
export interface Customer<Deps = unknown> extends Common<Deps> {
  owner: string;
  tenant?: string;
  /** The names of the agents that they may talk to, and of the workflows whose sessions they see. All by default. */
  agents?: readonly string[];
}

/** Sees everything in their tenant or, with none, the sessions that have none. */
export interface Staff<Deps = unknown> extends Common<Deps> {
  name: string;
  /** They answer the calls that are for one of these, or for nobody in particular. */
  roles: readonly string[];
  tenant?: string;
}

/** Sees everything, and may do everything. */
export interface Operator<Deps = unknown> extends Common<Deps> {
  allOwners: true;
}

/** Lacks the keys that mark the other kinds. */
type Only<Kind, Marks extends string> = Kind & { [Mark in Marks]?: never };

/** What `auth` returns. */
export type Caller<Deps = unknown> =
  | Only<Customer<Deps>, "roles" | "allOwners">
  | Only<Staff<Deps>, "owner" | "allOwners">
  | Only<Operator<Deps>, "owner" | "roles" | "tenant">;

export type CallerKind = "customer" | "staff" | "operator";

/** A caller who has been checked. */
export interface Principal extends Common<unknown> {
  kind: CallerKind;
  /** The sessions that exist for them. */
  whose: Ownership;
  /** Callers with one key share their limits. */
  key: string;
  roles: readonly string[];
  agents?: readonly string[] | undefined;
}

const name = (max: number): z.ZodString =>
  z
    .string()
    .max(max)
    .regex(/^\P{C}+$/u, "It must be text, with no control or invisible characters");

// A key that may be left out may not be undefined: `tenant: user.org` or `mayDecide: user.isStaff` has then gone wrong.
const common = {
  deps: z.unknown().optional(),
  name: z.string().optional(),
  mayDecide: z.boolean().exactOptional(),
  mayRunPlans: z.boolean().exactOptional(),
};
const tenant = name(200).exactOptional();

const CALLERS = {
  customer: z.strictObject({ ...common, owner: name(1000), tenant, agents: z.array(z.string()).exactOptional() }),
  staff: z.strictObject({ ...common, name: z.string().min(1).max(1000), roles: z.array(z.string()), tenant }),
  operator: z.strictObject({ ...common, allOwners: z.literal(true) }),
};

/** Anything but one of the three kinds is a fault of the set-up, and grants nothing. */
export function principalOf(given: object): Principal {
  const kind = "owner" in given ? "customer" : "allOwners" in given ? "operator" : "staff";
  const { data, error } = CALLERS[kind].safeParse(given);
  if (error) {
    const { path, message } = error.issues[0] as z.core.$ZodIssue;
    throw new Error(
      `The auth callback gave a caller that is not valid (${[...path, message].join(": ")}). auth must return ` +
        "{ owner, tenant?, agents? }, { name, roles, tenant? }, { allOwners: true } or nothing.",
    );
  }
  if ("allOwners" in data) return { ...data, kind, whose: {}, key: kind, roles: [] };
  const { tenant = null } = data;
  if ("roles" in data) return { ...data, kind, whose: { tenant }, key: JSON.stringify([kind, tenant, data.name]) };
  const { owner } = data;
  return { ...data, kind, whose: { owner, tenant }, key: JSON.stringify([kind, tenant, owner]), roles: [] };
}
