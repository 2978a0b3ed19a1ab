import { NonokaError } from "@nonoka/core";
import type { Started } from "../runs/launch.js";
import type { Launched } from "../runs/requests.js";

/** Undefined if the request has set nothing off. */
export function startedOf(launched: Launched | undefined): Started | undefined {
  return launched && !("status" in launched.run) ? launched.run : undefined;
}

/** Undefined if the session has a run that is not over. */
export function unlessBusy(launching: Promise<Launched>): Promise<Launched | undefined> {
  return launching.catch((error) => {
    if (error instanceof NonokaError && ["session_busy", "session_unfinished"].includes(error.code)) return undefined;
    throw error;
  });
}
