import { NonokaError } from "@nonoka/core";
import type { Run } from "@nonoka/core/internal";
import type { AgentScope } from "../../extensions/scope.js";

/** Takes a turn inside the turn middleware, which can neither skip it, repeat it nor hide how it ended. */
export function asTurn(scope: AgentScope, takeTurn: (scope: AgentScope) => Promise<void>): Promise<void> {
  return scope.env.middleware.turn ? wrapped(scope, takeTurn) : takeTurn(scope);
}

export function hasReplied({ phase }: Run): boolean {
  return phase === "called" || phase === "answered";
}

async function wrapped(scope: AgentScope, takeTurn: (scope: AgentScope) => Promise<void>): Promise<void> {
  const { run } = scope.thread;
  const turn = hasReplied(run) ? run.turns : run.turns + 1;
  let taken: Promise<void> | undefined;
  const next = (): Promise<void> => {
    taken ??= takeTurn(scope);
    return taken;
  };
  try {
    await scope.control.until(scope.env.middleware.turn?.({ ...scope.info, turn }, next));
  } finally {
    await taken;
  }
  if (!taken) throw new NonokaError("invalid_argument", "Turn middleware must call next(). To end the run, throw.");
}
