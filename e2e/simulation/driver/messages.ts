import type { Note, Operation } from "../events.js";
import { CHAT } from "../program/program.js";
import type { Moment } from "../world/process.js";
import { Client } from "./client.js";
import { against, type Rival } from "./rivals.js";
import { describe, viewOf } from "./sessions.js";
import type { Session, Stage } from "./stage.js";
import { recordSettled } from "./workers.js";

/** The most that one session is sent. An answer to a question is sent even past this. */
const MAX_MESSAGES = 10;

interface Sending {
  /** The process that sends it first. A new one by default. */
  from?: Client | undefined;
  /** Where the process that has the session stands meanwhile. */
  moment?: Moment | undefined;
  /** It is meant for a question. */
  isAnswer?: boolean;
}

/** Gives the send that was acknowledged, if one was. Its process may go on working: see `awaitSenders`. */
export async function sendMessage(stage: Stage, session: Session, sending: Sending): Promise<Operation | undefined> {
  const { from, moment, isAnswer } = sending;
  if (!isAnswer && !hasRoom(session)) return undefined;
  const { dice, tally } = stage.world;
  const { jobs, agents } = stage.code.program;
  // A scripted model whose context has been compacted would not know what it had already done of a job.
  const repeatable = agents.some(({ compacts }) => compacts) ? [] : jobs.filter((job) => "script" in job);
  const note: Note = {
    id: `m${++stage.serial}`,
    job: dice.pick([CHAT, ...repeatable.flatMap(({ name }) => [name, name])]),
    when: isAnswer || dice.chance(0.6) ? "next_turn" : "after_run",
    hasRequestId: dice.chance(0.6),
  };
  if (moment) tally.count("conversation", `message ${moment}`);
  if (moment && from) tally.count("conversation", "message from the process that has the session");
  return deliver(stage, session, note, from);
}

/** One message, whose sender then sees to its run. If nothing disturbs that, the session must come to rest with no worker. */
export function sendAndWatch(stage: Stage, session: Session, rival?: Rival): Promise<void> | false {
  return hasRoom(session) && watch(stage, session, rival);
}

async function watch(stage: Stage, session: Session, rival?: Rival): Promise<void> {
  const { world } = stage;
  const client = new Client(stage, world.dice.pick([1, 0.3, 0]));
  const [from, since] = [world.history.length, world.clock.now];
  let sent: Operation | undefined;
  await against(rival, stage, session, client, async () => {
    sent = await sendMessage(stage, session, { from: client });
    if (client.hasSent && world.dice.chance(0.3))
      await client.result({ method: "result", session: session.id, run: undefined });
    await client.finishWork(session.id);
    return { status: "returned", value: undefined };
  });
  const isDisturbed = rival || world.history.slice(from).some(({ type }) => type === "fault");
  const view = sent && !sent.suspends && !isDisturbed && (await viewOf(stage, session.id));
  if (!view) return;
  world.tally.count("conversation", "sender sees to its message in the background");
  recordSettled(stage, view, since);
}

/** From several processes, one after another or all at once. */
export function sendBurst(stage: Stage, session: Session): Promise<void> | false {
  return hasRoom(session) && burst(stage, session);
}

async function burst(stage: Stage, session: Session): Promise<void> {
  const { dice } = stage.world;
  const isAtOnce = dice.chance(0.4);
  const sends: Promise<unknown>[] = [];
  for (let left = dice.between(2, 3); left > 0; left--) {
    sends.push(sendMessage(stage, session, {}));
    if (!isAtOnce) await sends.at(-1);
  }
  await Promise.all(sends);
}

export function sendMessageAgain(stage: Stage, session: Session): Promise<unknown> | false {
  const notes = session.sends.filter(({ hasRequestId }) => hasRequestId);
  return notes.length > 0 && deliver(stage, session, stage.world.dice.pick(notes));
}

export async function awaitSenders(stage: Stage): Promise<void> {
  for (const client of stage.senders.splice(0)) await client.finishWork(stage.current.id);
}

/** A child's session is not the client's to use. */
function hasRoom({ root, sends }: Session): boolean {
  return root === "root" && sends.length < MAX_MESSAGES;
}

/** A sender that gets no acknowledgement mostly sends again. With no `requestId`, that makes another message. */
async function deliver(stage: Stage, session: Session, first: Note, from?: Client): Promise<Operation | undefined> {
  const { dice, tally } = stage.world;
  for (let [note, client] = [first, from]; ; client = undefined) {
    client ??= new Client(stage, dice.pick([1, 1, 0.3]));
    if (!session.sends.includes(note)) session.sends.push(note);
    tally.count("conversation", `message to a session that is ${await stateOf(stage, session)}`);
    const operation: Operation = {
      method: "send",
      session: session.id,
      run: undefined,
      note,
      suspends: dice.chance(0.3),
    };
    const reply = await client.send(operation);
    if (reply.status === "returned") {
      tally.count(
        "conversation",
        reply.value === "stored" ? `${note.when} message stored` : "duplicate message ignored",
      );
      stage.senders.push(client);
      return operation;
    }
    if (reply.status === "crashed") tally.count("conversation", "sender dies");
    if (dice.chance(0.2)) return undefined;
    tally.count("conversation", `sender tries again ${note.hasRequestId ? "with" : "without"} a requestId`);
    if (!note.hasRequestId) note = { ...note, id: `m${++stage.serial}` };
  }
}

async function stateOf(stage: Stage, { id }: Session): Promise<string> {
  const info = await describe(stage, id);
  return info?.interrupted ? "interrupted" : (info?.status ?? "yet to come");
}
