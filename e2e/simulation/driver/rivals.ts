import type { Operation, Reply } from "../events.js";
import { MOMENTS, type Moment } from "../world/process.js";
import { Client } from "./client.js";
import { prepareRivalDecision } from "./decisions.js";
import { sendMessage } from "./messages.js";
import { cancel } from "./runs.js";
import { sendAwaited } from "./signals.js";
import type { Session, Stage } from "./stage.js";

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
/** A message or a decision comes several times, each at a moment of its own. */
export type Rival = (typeof RIVALS | typeof WORKFLOW_RIVALS)[number] | "message" | "decision";

const DELAYS_MS = [0, 2, 10, 30, 1200];
/**
 * How many times a process may pass each moment before the rival acts, and how long it then stalls. Only in a model
 * call does it stall for long enough to renew its lease.
 */
const TIMING: Readonly<Record<Moment, { skips: readonly number[]; ms: readonly number[] }>> = {
  "in a model call": { skips: [0, 0, 0, 1], ms: [0, 15, 1200] },
  "in a tool": { skips: [0, 0, 0, 1], ms: [0, 15, 60] },
  "between two writes": { skips: [0, 0, 1, 1, 2, 3, 5, 8], ms: [0, 15] },
  "as the lease is given up": { skips: [0], ms: [0, 15] },
};

/** Makes a client's call while its rival, if it has one, does its part. A duplicate repeats `operation`. */
export async function against(
  rival: Rival | undefined,
  stage: Stage,
  session: Session,
  client: Client,
  call: () => Promise<Reply>,
  operation?: Operation,
): Promise<Reply> {
  if (rival === "message" || rival === "decision") return amid(rival, stage, session, client, call, operation);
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
  else if (rival) interference = clock.sleep(dice.pick(DELAYS_MS)).then(interfereNow);
  const reply = await call();
  process.beforeRelease = undefined;
  await interference;
  return reply;
}

/** The client does not wait for these rivals, since a decision waits for the client. */
async function amid(
  rival: "message" | "decision",
  stage: Stage,
  session: Session,
  client: Client,
  call: () => Promise<Reply>,
  operation: Operation | undefined,
): Promise<Reply> {
  const { clock, dice } = stage.world;
  const begun: unknown[] = [];
  const { exposure } = client.process;
  // Most processes would die before they came to a model or a tool.
  client.process.exposure *= dice.pick([1, 0.3, 0.1]);
  for (let left = dice.between(1, 3); left > 0; left--) {
    const act: (moment?: Moment) => Promise<unknown> =
      rival === "decision"
        ? prepareRivalDecision(stage, session, operation)
        : (moment?: Moment) => sendMessage(stage, session, { moment, from: dice.chance(0.25) ? client : undefined });
    const moment = dice.pick([...MOMENTS, "in a model call", "in a tool", undefined]);
    if (!moment) begun.push(clock.sleep(dice.pick(DELAYS_MS)).then(() => act()));
    else {
      const { skips, ms } = TIMING[moment];
      const begin = (): unknown => begun.push(clock.sleep(0).then(() => act(moment)));
      client.process.interludes.push({ moment, skips: dice.pick(skips), ms: dice.pick(ms), begin });
    }
  }
  const reply = await call();
  Object.assign(client.process, { interludes: [], exposure });
  await Promise.all(begun);
  return reply;
}
