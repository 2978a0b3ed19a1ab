import type { Agent, Capability } from "@nonoka/core";
import { type Call, callOf, type Run, type Session, subAgentOf } from "@nonoka/core/internal";
import { Stop } from "../control/stop.js";
import type { AgentScope } from "../extensions/scope.js";
import { PROGRAMS } from "../programs/programs.js";
import { childScope } from "../programs/sub-agent/sub-agent-executor.js";

/** The code that a run's children were last checked against. A run with many need not check them at each event. */
const checkedAgainst = new WeakMap<Run, Agent>();

/** Whether the session has a run that replays code, and so can stop fitting it. */
export function replaysCode({ root, children }: Session): boolean {
  return replays(root.run) || Object.values(children).some(({ run }) => replays(run));
}

function replays({ paradigm }: Run): boolean {
  return PROGRAMS[paradigm].catchUp !== undefined;
}

/**
 * Replays the session's runs against today's code before anything is written, so that `code_changed` leaves it as it
 * was. Returns whether the root's code has more to do, even if no wait has ended.
 */
export function catchUp(scope: AgentScope, confirm?: (toolOf: ToolFinder) => Promise<void>): Promise<boolean> {
  const { journal, thread, entry, control } = scope;
  return journal.tentatively(async () => {
    try {
      const hasMore = await PROGRAMS[thread.run.paradigm].catchUp?.(scope);
      if (checkedAgainst.get(thread.run) !== entry) await catchUpChildren(scope);
      checkedAgainst.set(thread.run, entry);
      await confirm?.((call) => toolOf(scopeAt(scope, call.path), call));
      return hasMore ?? false;
    } catch (error) {
      if (error instanceof Stop && error.why.kind === "lost") throw error.why.error;
      // The run has been told to stop, and that is recorded in the ordinary way.
      if (error instanceof Stop && control.stop) return true;
      throw error;
    }
  });
}

export type ToolFinder = (call: Call) => Capability | undefined;

/** A child comes after its parent. One below a tool's own code is found, and checked, only when that code runs. */
async function catchUpChildren(root: AgentScope): Promise<void> {
  const { session } = root.journal;
  for (const [callId, { run }] of Object.entries(session.children)) {
    const scope = run.status === "running" && replays(run) && scopeAt(root, [...callOf(session, callId).path, callId]);
    if (scope) await PROGRAMS[run.paradigm].catchUp?.(scope);
  }
}

function scopeAt(root: AgentScope, path: readonly string[]): AgentScope | undefined {
  let scope: AgentScope | undefined = root;
  for (const call of path.map((callId) => callOf(root.journal.session, callId))) {
    const agent = subAgentOf(toolOf(scope, call));
    scope = scope && agent && childScope(scope, call, agent);
  }
  return scope;
}

function toolOf(scope: AgentScope | undefined, call: Call): Capability | undefined {
  if (!scope) return undefined;
  if (call.origin.type !== "code") return scope.toolset.byName.get(call.tool);
  return PROGRAMS[scope.thread.run.paradigm].toolOf?.(scope, call);
}
