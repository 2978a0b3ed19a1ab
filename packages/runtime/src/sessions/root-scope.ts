import type { Control } from "../control/control.js";
import { type AgentScope, agentScope } from "../extensions/scope.js";
import type { Journal } from "../journal/writer.js";
import type { Entry } from "./entry.js";
import type { Environment } from "./environment.js";

export function rootScope(
  env: Environment,
  { agent: entry, listener }: Pick<Entry, "agent" | "listener">,
  journal: Journal,
  control: Control,
  deps: unknown,
  usesModel = false,
): AgentScope {
  const { id: sessionId, owner, tenant, root: thread } = journal.session;
  const info = { deps, sessionId, owner, tenant, path: [], signal: control.signal, memory: env.memory };
  return agentScope(
    { env, journal, control, entry, thread, parent: undefined, path: undefined, info, listener },
    usesModel,
  );
}
