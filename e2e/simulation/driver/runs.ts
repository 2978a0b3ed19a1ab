import type { Operation, Reply } from "../events.js";
import { LEASE_MS } from "../world/store.js";
import { Client } from "./client.js";
import { sendAwaited } from "./signals.js";
import { hasWorkflows, runOf, type Session, type Stage } from "./stage.js";
import { nextClient } from "./survivors.js";

/** What another client does while a run is under way. */
export const RIVALS = [
  "cancel from another process",
  "cancel from the same process",
  "duplicate at the same time",
] as const;
export const WORKFLOW_RIVALS = [
  "event at the same time",
  "event as the lease is given up",
  "worker at the same time",
] as const;
export type Rival = (typeof RIVALS | typeof WORKFLOW_RIVALS)[number];

/** What a decision may meet if something else has got to its call first. */
export const STALE = ["unknown_pending", "decision_conflict"];

/** Sends a request or a resume, and notes what the reply says of the session. */
export async function drive(stage: Stage, session: Session, operation: Operation, rival?: Rival): Promise<Reply> {
  const client = nextClient(stage);
  // In a workflow, time alone can close a pending call.
  if ((rival || hasWorkflows(stage)) && operation.decisions)
    operation.mayThrow = [...(operation.mayThrow ?? []), ...STALE];
  const reply = await against(rival, stage, session, client, () => client.run(operation), operation);

  if (operation.run === runOf(session)) {
    note(session, reply, client.process.hasWorked);
    if (rival && !rival.startsWith("event") && session.standing !== "unconfirmed") session.standing = "unknown";
  }
  await waitForLease(stage, client, reply);
  return reply;
}

/** Makes a client's call while its rival, if it has one, does its part. A duplicate repeats `operation`. */
export async function against(
  rival: Rival | undefined,
  stage: Stage,
  session: Session,
  client: Client,
  call: () => Promise<Reply>,
  operation?: Operation,
): Promise<Reply> {
  const { process } = client;
  function interfereNow(): Promise<unknown> | false {
    stage.world.tally.count("action", rival as Rival);
    if (rival?.startsWith("event")) return sendAwaited(stage, session);
    if (rival?.startsWith("cancel")) return cancel(rival.includes("the same") ? client : new Client(stage), session);
    return operation && rival === "duplicate at the same time"
      ? new Client(stage).run(operation)
      : new Client(stage).work();
  }

  const { clock, dice } = stage.world;
  let interference: unknown;
  if (rival === "event as the lease is given up") process.beforeRelease = async () => (interference = interfereNow());
  else if (rival) interference = clock.sleep(dice.pick([0, 2, 10, 30, 1200])).then(interfereNow);
  const reply = await call();
  process.beforeRelease = undefined;
  await interference;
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

function note(session: Session, reply: Reply, hasWorked: boolean): void {
  session.pending = reply.status === "paused" ? reply.pending : [];
  if (reply.status === "completed" || reply.status === "cancelled") session.standing = "idle";
  else if (reply.status === "paused" || reply.status === "waiting" || reply.status === "failed")
    session.standing = reply.status;
  else if (reply.status === "threw" && reply.code === "code_changed" && session.standing !== "unconfirmed")
    session.standing = "stuck";
  else if (session.standing !== "unconfirmed" || hasWorked) session.standing = "unknown";
}
