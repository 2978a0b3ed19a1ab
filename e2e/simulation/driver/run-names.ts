import type { Hooks } from "@nonoka/core";
import { Runner } from "@nonoka/runtime";
import type { Process } from "../world/process.js";
import type { Stage } from "./stage.js";

/** A run that a message starts replies to nobody, so a hook says which run a process is in, by that run's `metadata`. */
export function noteRuns({ world, sessions }: Stage, process: Process): Hooks {
  return {
    async onSessionStart(_, { sessionId, path }) {
      const session = sessions.find(({ id }) => id === sessionId);
      if (path.length > 0 || session?.root !== "root") return;
      // Not through the process's own connection, which may be down.
      const view = await new Runner({ checkpoint: world.store }).getSession(sessionId, { messages: false });
      session.run = String(view?.metadata?.id);
      world.record({ type: "entered", process: process.number, session: sessionId, run: session.run });
    },
  };
}
