import type { Runner, SessionInfo, SessionView } from "@nonoka/runtime";
import type { Operation } from "../events.js";
import { LEASE_MS } from "../world/store.js";
import { Client } from "./client.js";
import { newSession, requestOperation, type Session, type Stage, talks } from "./stage.js";

const MAX_FORKS = 2;

export function fork(stage: Stage, original: Session): Promise<void> | false {
  return stage.sessions.filter(({ id }) => id.startsWith("fork")).length < MAX_FORKS && forkAtRandom(stage, original);
}

async function forkAtRandom(stage: Stage, original: Session): Promise<void> {
  const { world } = stage;
  const sessionId = `fork${++stage.serial}`;
  const length = (await describe(stage, original.id))?.length ?? 0;
  const at = world.dice.pick([undefined, 1, world.dice.between(1, length), world.dice.between(1, length)]);
  // A point at which a call is open is refused.
  const mayThrow = at === undefined ? [] : ["invalid_argument"];
  const operation: Operation = { method: "fork", session: original.id, run: undefined, mayThrow };
  await new Client(stage).call(operation, (runner) => runner.fork(original.id, { sessionId, at }));
  if (!(await describe(stage, sessionId))) return;

  const { messages = [] } = (talks(stage) && (await viewOf(stage, sessionId))) || {};
  world.record({ type: "forked", session: sessionId, original: original.id, messages });
  if (talks(stage) && (await describe(stage, original.id))?.keptMessages)
    world.tally.count("conversation", "fork of a session with kept messages");
  const copy = newSession(sessionId, original.root, "unknown");
  stage.sessions.push(copy);
  if (world.dice.chance(0.7)) stage.current = copy;
}

/** Deletes a session, after which a client that has not heard of that sends its request again. */
export async function deleteSession(stage: Stage, session: Session): Promise<void> {
  const operation: Operation = { method: "delete", session: session.id, run: undefined };
  await new Client(stage).call(operation, (runner) => runner.deleteSession(session.id));
  if (await describe(stage, session.id)) return;
  stage.world.record({ type: "deleted", session: session.id });
  await repeatLastWords(stage, session, "session_deleted");
}

/** The store loses the end of a journal, after which a client sends its request again. */
export function loseRecords(stage: Stage, session: Session): Promise<void> | false {
  // A fork reads its original, and would be right to refuse too.
  return stage.sessions.length === 1 && session.requests.length > 0 && truncate(stage, session);
}

async function truncate(stage: Stage, session: Session): Promise<void> {
  const { world } = stage;
  const length = (await describe(stage, session.id))?.length ?? 0;
  world.truncated.set(session.id, world.dice.between(0, length - 1));
  world.record({ type: "fault", process: 0, fault: `${session.id} loses records` });
  await repeatLastWords(stage, session, "store_corrupt");
}

async function repeatLastWords(stage: Stage, session: Session, code: string): Promise<void> {
  const { dice, clock } = stage.world;
  session.standing = "gone";
  if (session.requests.length === 0) return;
  await clock.sleep(LEASE_MS + 1);
  const operation = { ...requestOperation(session, dice.pick(session.requests)), mayThrow: [code] };
  await new Client(stage).run(operation);
}

/** Records how the session stands in the store. */
export async function audit(stage: Stage, { id }: Session): Promise<void> {
  const view = await viewOf(stage, id);
  stage.world.record({ type: "audited", session: id, status: view?.status, messages: view?.messages ?? [] });
}

export function viewOf(stage: Stage, id: string): Promise<SessionView | undefined> {
  return observe(stage, id, (runner) => runner.getSession(id));
}

export function describe(stage: Stage, id: string): Promise<SessionInfo | undefined> {
  return observe(stage, id, (runner) => runner.describeSession(id));
}

export async function observe<Value>(
  stage: Stage,
  session: string,
  read: (runner: Runner) => Promise<Value | undefined>,
) {
  const client = new Client(stage, 0);
  const reply = await client.call({ method: "read", session, run: undefined }, read);
  return reply.status === "returned" ? (reply.value as Value | undefined) : undefined;
}
