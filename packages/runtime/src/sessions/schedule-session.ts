import { NonokaError } from "@nonoka/core";

/** What the id of a schedule's own session begins with. Its agent has the same name. */
export const SCHEDULE_PREFIX = "schedule:";

/**
 * Whether it is the session in which a schedule keeps its progress. That has no code to resume.
 *
 * @example
 * ```ts
 * const { sessions } = await runner.listSessions({ status: "waiting" });
 * const runs = sessions.filter((session) => !isScheduleSession(session));
 * ```
 */
export function isScheduleSession({ id, agent }: { id: string; agent: string }): boolean {
  return id === agent && id.startsWith(SCHEDULE_PREFIX);
}

/** Whoever cancels or forks such a session would believe that they had stopped or copied the schedule. */
export function assertNoSchedule(session: { id: string; agent: string }): void {
  if (isScheduleSession(session))
    throw new NonokaError(
      "invalid_argument",
      `Session "${session.id}" only holds a schedule's progress. To stop the schedule, take it out of the workers.`,
    );
}
