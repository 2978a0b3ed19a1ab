import type { $ZodType, input, output } from "zod/v4/core";
import { NonokaError } from "../errors/nonoka-error.js";
import { isObject } from "../json/json.js";
import { isZodSchema } from "../json/schema.js";
import { isName, NAME } from "./names.js";

/** Something that happens outside a session, and that a workflow can wait for. */
export interface WorkflowEvent<Sent = unknown, Data = Sent> {
  readonly name: string;
  readonly schema: $ZodType<Data, Sent>;
  /** The same kind of event about one thing, such as `paid.for("7")`, whose name is "paid:7". */
  for(subject: string | number): WorkflowEvent<Sent, Data>;
}

/**
 * Names an event, and the shape of its data.
 *
 * @example
 * ```ts
 * const paid = event("paid", z.object({ cents: z.number() }));
 * await runner.signal("invoice-7", paid, { cents: 6400 }, { id: "evt_1" });
 * ```
 */
export function event<Schema extends $ZodType>(
  name: string,
  schema: Schema,
): WorkflowEvent<input<Schema>, output<Schema>>;
export function event(name: string, schema: $ZodType): WorkflowEvent {
  if (!isName(name)) throw new NonokaError("invalid_event", `An event needs a name: ${NAME}.`);
  if (!isObject(schema) || !isZodSchema(schema))
    throw new NonokaError("invalid_event", `Event "${name}" needs a zod 4 schema for its data, such as z.object({}).`);
  if (["void", "undefined"].includes(schema._zod.def.type))
    throw new NonokaError("invalid_event", `Event "${name}" is sent as JSON. If it has no data, use z.object({}).`);
  function about(subject: string | number): WorkflowEvent {
    // A subject that came out undefined would give every item the same event.
    if (isName(subject) || Number.isFinite(subject)) return event(`${name}:${subject}`, schema);
    throw new NonokaError("invalid_event", `Event "${name}" needs text or a number in for(), not ${typeof subject}.`);
  }
  return Object.freeze({ name, schema, for: about });
}

export function isEvent(value: unknown): value is WorkflowEvent {
  return isObject(value) && isName(value.name) && isObject(value.schema) && typeof value.for === "function";
}

/** The event that a sender has named in text, such as "paid" or "paid:7". */
export function findEvent(events: readonly WorkflowEvent[], name: string): WorkflowEvent | undefined {
  const [kind] = events
    .filter((each) => name === each.name || (name.startsWith(`${each.name}:`) && name.length > each.name.length + 1))
    .sort((a, b) => b.name.length - a.name.length);
  return kind && kind.name !== name ? kind.for(name.slice(kind.name.length + 1)) : kind;
}
