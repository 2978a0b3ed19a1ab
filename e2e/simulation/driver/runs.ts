import type { Operation, Reply } from "../events.js";
import { LEASE_MS } from "../world/store.js";
import { Client } from "./client.js";
import { runOf, type Session, type Stage } from "./stage.js";

/** What another client does while a run is under way. */
export type Rival = "cancel from another process" | "cancel from the same process" | "duplicate at the same time";

/** What a decision may meet if something else has got to its call first. */
export const STALE = ["unknown_pending", "decision_conflict"];

/** Sends a request or a resume from a new process, and notes what the reply says of the session. */
export async function drive(stage: Stage, session: Session, operation: Operation, rival?: Rival): Promise<Reply> {
  const client = new Client(stage, session.id);
  if (rival && operation.decisions) operation.mayThrow = [...(operation.mayThrow ?? []), ...STALE];
  const interference = rival && interfere(stage, session, operation, client, rival);
  const reply = await client.run(operation);
  await interference;

  if (operation.run === runOf(session)) {
    note(session, reply, client.process.hasWorked);
    if (rival && session.standing !== "unconfirmed") session.standing = "unknown";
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

function note(session: Session, reply: Reply, hasWorked: boolean): void {
  session.pending = reply.status === "paused" ? reply.pending : [];
  if (reply.status === "completed" || reply.status === "cancelled") session.standing = "idle";
  else if (reply.status === "paused" || reply.status === "failed") session.standing = reply.status;
  else if (session.standing !== "unconfirmed" || hasWorked) session.standing = "unknown";
}

async function interfere(stage: Stage, session: Session, operation: Operation, first: Client, rival: Rival) {
  const { clock, dice, tally } = stage.world;
  await clock.sleep(dice.pick([0, 2, 10, 30, 1200]));
  tally.count("action", rival);
  if (rival === "duplicate at the same time") await new Client(stage, session.id).run(operation);
  else await cancel(rival === "cancel from the same process" ? first : new Client(stage, session.id), session);
}
