import { OutcomeUnknownError, TransientError } from "@nonoka/core";

export const kill = () => process.kill(process.pid, "SIGKILL");
export const dropLine = () => Promise.reject(new OutcomeUnknownError("The line dropped."));
export const beBusy = () => Promise.reject(new TransientError("Busy."));
export const breakDown = () => Promise.reject(new Error("It broke."));

/** Kills the process once a record that `matches` is committed. */
export function killAtRecord(runner, matches) {
  runner.hooks.on("onEvent", (event) => matches(event) && kill());
}
