import type { Operation, Reply, Request } from "../events.js";
import { LEASE_MS } from "../world/store.js";
import type { Client } from "./client.js";
import { against, type Rival } from "./rivals.js";
import { hasWorkflows, runOf, type Session, type Stage } from "./stage.js";
import { nextClient } from "./survivors.js";

/** What a decision may meet if something else has got to its call first. */
export const STALE = ["unknown_pending", "decision_conflict"];

/** Sends a request or a resume, and notes what the reply says of the session. */
export async function drive(stage: Stage, session: Session, operation: Operation, rival?: Rival): Promise<Reply> {
  const client = nextClient(stage);
  const { request, decisions } = operation;
  const mayThrow = [...(operation.mayThrow ?? [])];
  // In a workflow, time alone can close a pending call.
  if (decisions && (rival || hasWorkflows(stage))) mayThrow.push(...STALE);
  // A message may have started a run since the client last looked.
  if (request && !request.supersede && !request.rewindTo && (session.sends.length > 0 || rival === "message"))
    mayThrow.push("session_unfinished");
  operation.mayThrow = mayThrow;
  const reply = await against(rival, stage, session, client, () => client.run(operation), operation);

  // A run that is failed before it is loaded is never entered, so no hook has named it.
  if (request && reply.status === "failed" && session.run) session.run = request.id;
  if (request && reply.status === "threw" && reply.code === "session_unfinished") giveUp(session, request);
  else if (request ? request === session.requests.at(-1) : operation.run === runOf(session)) {
    note(session, reply, client.process.hasWorked);
    if (rival && !rival.startsWith("event") && session.standing !== "unconfirmed") session.standing = "unknown";
  }
  await waitForLease(stage, client, reply);
  return reply;
}

/** Mostly waits out a lease that nobody will give up. The rest of the time, the next client finds the session busy. */
export async function waitForLease({ world }: Stage, { process }: Client, reply: Reply): Promise<void> {
  const isHeld =
    reply.status === "threw" ? reply.code === "session_busy" : reply.status === "crashed" && process.isRemote;
  if (isHeld && world.dice.chance(0.95)) await world.clock.sleep(LEASE_MS + 1);
}

export function cancel(client: Client, session: Session): Promise<Reply> {
  const isUnconfirmed = session.standing === "unconfirmed";
  const operation: Operation = {
    method: "cancel",
    session: session.id,
    run: isUnconfirmed ? undefined : runOf(session),
    mayThrow: isUnconfirmed ? ["session_not_found"] : [],
  };
  return client.call(operation, (runner) => runner.cancel(session.id));
}

function giveUp(session: Session, request: Request): void {
  session.requests = session.requests.filter((each) => each !== request);
  session.standing = "unknown";
}

function note(session: Session, reply: Reply, hasWorked: boolean): void {
  session.pending = reply.status === "paused" ? reply.pending : [];
  if (reply.status === "completed" || reply.status === "cancelled") session.standing = "idle";
  else if (reply.status === "paused" || reply.status === "waiting" || reply.status === "failed")
    session.standing = reply.status;
  else if (reply.status === "threw" && reply.code === "code_changed" && session.standing !== "unconfirmed")
    session.standing = "stuck";
  else if (session.standing !== "unconfirmed" || hasWorked) session.standing = "unknown";
}
