import type { Json } from "@nonoka/core";
import type { Call } from "@nonoka/core/internal";
import { stageFinish } from "../../calls/finish.js";
import { stageWait } from "../../calls/wait.js";
import type { Journal } from "../../journal/writer.js";
import type { Body } from "./body.js";
import type { Operation, Recorded } from "./operation.js";

/** Records a new operation. A value and an item's start are then done, a timer and an event wait, and a call is yet to run. */
export function record(body: Body, operation: Operation, isInserted?: true): Recorded {
  const { frame } = body;
  const { env, journal } = frame.scope;
  const { key, tool, text, work, after } = operation;
  const isUndoable = (work.type === "call" && work.undo !== undefined) || undefined;
  const anyOf = work.type === "event" ? work.rivals?.key : undefined;
  const call = frame.request(tool, text, { type: "code", step: key, after, isInserted, isUndoable, anyOf });
  if (work.type === "value" || work.type === "item")
    finishWith(journal, call, work.type === "value" ? work.value : null);
  if (work.type === "timer" || work.type === "event") {
    const { name: event, priority } = work.type === "event" ? work : {};
    stageWait(journal, {
      call,
      tool: undefined,
      kind: work.type,
      until: work.deadline(env.clock.now()),
      event,
      priority,
    });
  }
  return body.attach(operation, call);
}

export function finishWith(journal: Journal, call: Call, value: Json): void {
  const result = { status: "ok", output: { text: JSON.stringify(value), json: true } } as const;
  stageFinish(journal, { call, result, facts: { effect: "none" } });
}
