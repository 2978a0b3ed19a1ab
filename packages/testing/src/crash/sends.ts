import { type Duration, NonokaError, type WorkflowEvent } from "@nonoka/core";
import { DURATION, isEvent, parseDuration } from "@nonoka/core/internal";

export interface ScriptedEvent {
  readonly event: WorkflowEvent;
  readonly data: unknown;
  readonly afterMs: number;
  readonly sessionId: string | undefined;
}

export interface SendOptions {
  /** How long after the run's start. By default, as soon as the run first has to wait. */
  after?: Duration | undefined;
  /** By default, each session that then waits for the event, or else the run's own. */
  sessionId?: string | undefined;
}

/**
 * One of the `events` of a `crashTest` scenario.
 *
 * @example
 * ```ts
 * const events = [sends(paid, { cents: 6400 }, { after: "4d" })];
 * ```
 */
export function sends<Sent>(
  event: WorkflowEvent<Sent, unknown>,
  data: NoInfer<Sent>,
  { after = 0, sessionId }: SendOptions = {},
): ScriptedEvent {
  if (!isEvent(event)) throw new NonokaError("invalid_event", "sends takes (event, data), with an event from event().");
  return { event, data, afterMs: millisecondsOf("after", after), sessionId };
}

export function millisecondsOf(option: string, duration: Duration): number {
  const ms = parseDuration(duration);
  if (ms === undefined) throw new NonokaError("invalid_argument", `${option} must be ${DURATION}.`);
  return ms;
}
