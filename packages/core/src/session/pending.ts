import type { Json } from "../json/json.js";
import { argumentsOf } from "./arguments.js";
import { type Call, stepOf, threadOf } from "./call.js";
import { callsAbove } from "./call-tree.js";
import { idempotencyKeyOf } from "./effects.js";
import type { PendingKind } from "./records.js";
import type { Session } from "./session.js";
import { type PendingWait, waitingForAnswers } from "./waits.js";

/**
 * A call that waits for a person or a host. A paused run lists them as `pending`.
 *
 * @example
 * ```ts
 * const result = await runner.runReact(agent, "Refund order 7.");
 * if (result.status === "paused") for (const { id, tool, args } of result.pending) console.log(id, tool, args);
 * ```
 */
export interface PendingCall {
  /** What a decision answers. It names the call, the kind and the attempt, and is bound to `tool` and `args`. */
  id: string;
  kind: PendingKind;
  tool: string;
  /** For an approval, with the schema's defaults and conversions applied. */
  args: Json;
  callId: string;
  /** What the tool is given. For a call in doubt, what to look for in the other system: the key of the doubtful attempt. */
  idempotencyKey: string;
  /** The agent that made the call, and the calls that lead to it from the root. */
  agent: string;
  path: readonly string[];
  step?: string;
  reason?: string;
  /** Who may answer it over HTTP: a staff role, or "owner". Any of the staff by default. */
  by?: string;
  /** It is a question to the user, and their next message answers it. */
  isQuestion?: true;
  /** When it is closed unless it has been answered, in milliseconds since 1970. */
  expiresAt?: number;
}

/**
 * The answer to a pending call. Give it to `resume` under the call's `id`.
 *
 * @example
 * ```ts
 * const inPart: Decision = { type: "approve", args: { orderId: "7", cents: 4000 } };
 * await runner.resume(agent, sessionId, { decisions: { [pendingId]: inPart }, decidedBy: "Mo" });
 * ```
 */
export type Decision =
  /** For an approval. Edited `args` replace the proposed ones whole, and are validated again. */
  | { type: "approve"; args?: Readonly<Record<string, unknown>> | undefined }
  /** For any kind. A call in doubt is closed with its outcome unknown. */
  | { type: "reject"; reason?: string | undefined }
  /** For an external call, or one in doubt that did happen. A plain value or a `receipt()`. */
  | { type: "result"; result: unknown }
  /** For a call in doubt that did not happen. */
  | { type: "retry" };

export function pendingCallsOf(session: Session): PendingCall[] {
  const { failing } = session.root.run;
  return waitingForAnswers(session).flatMap(({ call, wait }) => {
    // While `afterRun` undoes a failed run, nobody is asked to do more of that run's work.
    if (failing && wait.kind !== "in_doubt" && !isPartOfAfterRun(session, call)) return [];
    return pendingCallOf(session, call, wait);
  });
}

export function pendingCallOf(session: Session, call: Call, wait: PendingWait): PendingCall {
  const { id, kind, reason, by, until, isQuestion } = wait;
  const thread = session.children[threadOf(call)] ?? session.root;
  const step = stepOf(call);
  return {
    id,
    kind,
    tool: call.tool,
    args: argumentsOf(call) as Json,
    callId: call.id,
    idempotencyKey: idempotencyKeyOf(session, call),
    agent: thread.active ?? thread.agent,
    path: call.path,
    ...(step && { step }),
    ...(reason && { reason }),
    ...(by && { by }),
    ...(isQuestion && { isQuestion }),
    ...(until !== undefined && { expiresAt: until }),
  };
}

function isPartOfAfterRun(session: Session, call: Call): boolean {
  const { origin } = callsAbove(session, call).at(-1) ?? call;
  return "point" in origin && origin.point === "afterRun";
}
