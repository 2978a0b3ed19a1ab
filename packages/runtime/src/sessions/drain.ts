import { MAX_TIMEOUT_MS } from "@nonoka/core/internal";
import { Stop } from "../control/stop.js";
import type { Environment } from "./environment.js";

/** Lets each run finish the model call or the tool that it is in, then closes what the Runner was given. */
export async function drain(env: Environment, drainMs: number): Promise<void> {
  env.closed = true;
  const workers = [...env.workers].map((worker) => worker.close());
  const runs = [...env.active];
  const stop = new Stop({ kind: "suspend" });
  for (const { control } of runs) control.request(stop);
  const timer = setTimeout(
    () => {
      for (const { control } of runs) control.abort(stop);
    },
    Math.min(drainMs, MAX_TIMEOUT_MS),
  );
  await Promise.all([...workers, ...runs.map(({ done }) => done)]);
  clearTimeout(timer);
  await Promise.all([env.store.close(), env.memory?.close()]);
}
