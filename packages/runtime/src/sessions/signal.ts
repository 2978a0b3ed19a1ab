import { NonokaError, type RunStatus, type WorkflowEvent } from "@nonoka/core";
import { bytesOfEvent, isEvent, MAX_KEPT_EVENT_BYTES } from "@nonoka/core/internal";
import { toStoredValue } from "../calls/completed-values.js";
import { digest } from "../journal/digest.js";
import { post } from "../journal/inbox.js";
import { assertName, findRow, type Ownership, sessionNotFound, storedIdsFor } from "./access.js";
import { type Environment, ownTime } from "./environment.js";

export interface SignalOptions extends Ownership {
  /** Makes it safe to send again: a second event with this id is ignored. A webhook's own id suits. */
  id?: string | undefined;
}

export interface SignalResult {
  sessionId: string;
  /** An event with its id had come before, and this one was ignored. */
  duplicate: boolean;
  /** The session's, when the event was sent. Undefined if there was no such session yet. */
  status: RunStatus | undefined;
}

const MAX_EVENT_BYTES = 256 * 1024;
/** How long events wait for a session that does not exist yet. */
const KEEP_MS = 7 * 24 * 60 * 60 * 1000;

/** Once it resolves, the event survives a power cut, and the session is due. */
export async function signal(
  env: Environment,
  givenId: string,
  event: WorkflowEvent,
  given: unknown,
  options: SignalOptions,
): Promise<SignalResult> {
  const { id, ...whose } = options;
  if (!isEvent(event))
    throw new NonokaError("invalid_event", "signal takes (sessionId, event, data), with an event from event().");
  if (id !== undefined) assertName("An event's id", id, 1000);
  const { name, schema } = event;
  const stored = await toStoredValue(schema, given, "dropped");
  if ("fault" in stored)
    throw new NonokaError("invalid_event", `The data does not fit event "${name}": ${stored.fault}.`);
  const bytes = bytesOfEvent(stored.json);
  if (bytes > MAX_EVENT_BYTES)
    throw new NonokaError(
      "invalid_event",
      `The data of event "${name}" is over the limit of 256 KB. Send an id, and read the rest in a step.`,
    );

  const row = await findRow(env, givenId, whose);
  // The id is another owner's, unless the caller's own session was created between the two reads.
  if (!row && (await env.store.describe(givenId)) && !(await findRow(env, givenId, whose)))
    throw sessionNotFound(givenId);
  const sessionId = row?.id ?? givenId;
  const news = { type: "event", name, data: stored.json, at: ownTime(env), ...whose } as const;
  const limits = {
    id: id === undefined ? undefined : `event-${digest(id)}`,
    maxUnread: Math.max(Math.floor((MAX_KEPT_EVENT_BYTES - (row?.eventBytes ?? 0)) / bytes), 0),
    keepMs: KEEP_MS,
  };
  // A session that is yet to come may be started by the program or through the server, which store it under different ids.
  const addresses = row ? [sessionId] : storedIdsFor(givenId, whose);
  const outcomes = await Promise.all(addresses.map((address) => post(env.store, address, news, limits)));
  if (outcomes.includes("full"))
    throw new NonokaError(
      "inbox_full",
      `Session "${sessionId}" has no room for more events that it has not waited for. Send this one again later.`,
    );
  for (const worker of env.workers) worker.nudge();
  return { sessionId, duplicate: outcomes.every((outcome) => outcome === "duplicate"), status: row?.status };
}
