import { NonokaError, RefusedError, TransientError, type Workflow } from "@nonoka/core";
import { type Call, type InheritedRule, type ReplyAddress, stepOf } from "@nonoka/core/internal";
import { approvalRulesOf } from "../../calls/approvals.js";
import type { CallScope } from "../../calls/scope.js";
import { Stop } from "../../control/stop.js";
import { digest } from "../../journal/digest.js";
import { MAX_SESSION_ID_LENGTH } from "../../journal/lease.js";
import type { ProgramEnvironment } from "../contract/detached-run.js";
import { storedInput } from "./input.js";

export interface Child {
  flow: Workflow;
  input: unknown;
  sessionId: string;
  requestId: string;
  /** The id was the program's choice, and a run of the same workflow may already have it. */
  mayExist?: boolean | undefined;
  replyTo?: ReplyAddress | undefined;
}

/** Records a workflow's run in a session of its own, for the same owner and under the same approval rules. */
export async function startChild(scope: CallScope, child: Child): Promise<void> {
  const { flow, sessionId, requestId, mayExist, replyTo } = child;
  const { owner, tenant } = scope.info;
  const rules = approvalRulesOf(scope).map(
    ({ when, ...rule }): InheritedRule => (when ? { ...rule, hadCondition: true } : rule),
  );
  const approval = rules.length > 0 ? rules : undefined;
  try {
    const request = { paradigm: "workflow", input: await storedInput(flow, child.input) } as const;
    const run = { sessionId, agent: flow.name, request, requestId, owner, tenant, approval, replyTo };
    const outcome = await (scope.env as ProgramEnvironment).startDetached(run);
    if (outcome === "started" || (outcome === "exists" && mayExist)) return;
  } catch (error) {
    if (!(error instanceof NonokaError)) throw error;
    if (error.code.startsWith("invalid_")) throw new RefusedError(error.message);
    if (error.code === "session_busy") throw new TransientError(error.message);
    // A store that fails is no fault of the workflow's, and must not set off its undos. The run is taken up again.
    scope.control.root.abort(new Stop({ kind: "lost", error }));
    throw error;
  }
  throw new RefusedError(`The id "${sessionId}" is that of another session. Give this one another.`);
}

/** The session that `w.start` gives a child. A fork comes to the same as its original, and so starts no second child. */
export function childOf(
  { journal: { session }, thread, path = [] }: CallScope,
  call: Call,
): Pick<Child, "sessionId" | "requestId"> {
  const { number, rounds } = thread.run;
  const round = number > 1 || rounds > 0 ? `~${number}.${rounds}` : "";
  const place = [...path, `${stepOf(call)}${round}`].join("/");
  const id = `${session.firstId}:${place.replaceAll("/", ":")}`;
  // A customer sees the ids of their sessions, and must not see the steps' keys.
  const isUsable = session.owner === undefined && id.length <= MAX_SESSION_ID_LENGTH && !/\p{C}/u.test(id);
  return { sessionId: isUsable ? id : `child-${digest(id)}`, requestId: `${session.firstNonce} ${place}` };
}
