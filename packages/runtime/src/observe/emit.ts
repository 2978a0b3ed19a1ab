import { inspect } from "node:util";
import type { HookEvents, RunEvent } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";
import { logRecord, logWarning } from "./log.js";
import type { RunScope } from "./scope.js";

const DELTA_SIZE = 50;
const WHOLE = { depth: null, maxArrayLength: null, maxStringLength: null, breakLength: Infinity };

/** True if a person may be following along, in which case the model is asked to stream. */
export function isStreaming({ listener, env, info }: RunScope): boolean {
  return listener !== undefined || env.watchers.has(info.sessionId);
}

/** Tells the stream, the watchers and the `onEvent` hooks. */
export function emit(scope: RunScope, event: RunEvent, given?: number): void {
  const { env, info, listener, journal } = scope;
  const size = given ?? (isStreaming(scope) ? liveSizeOf(event) : 0);
  listener?.(event, size, journal.session);
  for (const watcher of env.watchers.get(info.sessionId) ?? []) watcher(event, size, journal.session);
  for (const hook of env.hooks.get("onEvent")) {
    // Not through `warn`, which would call the broken hook again.
    (async () => hook(event, info))().catch((error) =>
      logWarning(scope, `The onEvent hook threw: ${messageOf(error)}`),
    );
  }
}

function liveSizeOf(event: RunEvent): number {
  // Not JSON.stringify, which a tool's progress could make throw.
  return "text" in event ? DELTA_SIZE + event.text.length : inspect(event, WHOLE).length;
}

export function emitCommitted(scope: RunScope, lines: readonly string[]): void {
  const { logger, hooks } = scope.env;
  if (!isStreaming(scope) && !logger && !hooks.has("onEvent")) return;
  for (const line of lines) {
    // Parsed anew, so that nothing an observer does to an event can reach the session.
    const record = JSON.parse(line);
    logRecord(scope, record);
    emit(scope, record, line.length);
  }
}

export function warn(scope: RunScope, message: string): void {
  logWarning(scope, message);
  emit(scope, { type: "warning", message, path: scope.path });
}

/** Calls a hook's observers in order. `event` is built only if there are any. Never rejects. */
export function notify<Name extends keyof HookEvents>(
  scope: RunScope,
  name: Name,
  event: () => HookEvents[Name],
): Promise<void> | undefined {
  return scope.env.hooks.has(name) ? callObservers(scope, name, event()) : undefined;
}

async function callObservers<Name extends keyof HookEvents>(
  scope: RunScope,
  name: Name,
  event: HookEvents[Name],
): Promise<void> {
  for (const observer of scope.env.hooks.observers(name)) {
    try {
      await scope.control.until(observer(event, scope.info), scope.env.graceMs);
    } catch (error) {
      warn(scope, `The ${name} hook threw: ${messageOf(error)}`);
    }
  }
}
