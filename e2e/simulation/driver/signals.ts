import type { Operation } from "../events.js";
import { EVENTS, MAX_ITEMS } from "../program/generate-workflow.js";
import { eventNamed } from "../program/run-workflow.js";
import { EPOCH } from "../world/globals.js";
import { Client } from "./client.js";
import { describe } from "./sessions.js";
import type { Session, Stage } from "./stage.js";

/** How many of the latest waits a sender chooses among. */
const RECENT_WAITS = 3;

export function sendEvent(stage: Stage, session: string, name: string): Promise<void> {
  const operation: Operation = { method: "signal", session, run: undefined, event: { name, id: `e${++stage.serial}` } };
  stage.signals.push(operation);
  return send(stage, operation);
}

/** One that the body has lately asked for, whether or not the store knows of that yet. */
export function sendAwaited(stage: Stage, { id }: Session): Promise<void> | false {
  const { history, dice } = stage.world;
  const names: string[] = [];
  for (let index = history.length - 1; index >= 0 && names.length < RECENT_WAITS; index--) {
    const event = history[index];
    if (event?.type !== "noted" || event.pass.instance.session !== id || event.entry.type !== "asked") continue;
    if (event.entry.wait?.event) names.push(event.entry.wait.event);
  }
  return names.length > 0 && sendEvent(stage, id, dice.pick(names));
}

/** One whose wait may be yet to come, or never come. */
export function sendAny(stage: Stage, { id }: Session): Promise<void> {
  const { dice } = stage.world;
  const subject = dice.chance(0.25) ? `:${dice.between(0, MAX_ITEMS - 1)}` : "";
  return sendEvent(stage, id, dice.pick(EVENTS) + subject);
}

/** Just before the session's next deadline, at it, or just after. No worker comes until later. */
export async function sendNearDeadline(stage: Stage, session: Session): Promise<void> {
  const { clock, dice } = stage.world;
  const { wakeAt = 0 } = (await describe(stage, session.id)) ?? {};
  await clock.sleep(Math.max(wakeAt - EPOCH - clock.now + dice.pick([-200, -10, -1, 0, 1, 200]), 0));
  await sendAwaited(stage, session);
  await clock.sleep(dice.pick([0, 300, 300, 70_000]));
}

export function sendAgain(stage: Stage): Promise<void> | false {
  return stage.signals.length > 0 && send(stage, stage.world.dice.pick(stage.signals));
}

/** A sender that gets no acknowledgement mostly sends again. */
async function send(stage: Stage, operation: Operation): Promise<void> {
  const { dice, tally } = stage.world;
  const { name, id } = operation.event as { name: string; id: string };
  for (;;) {
    const reply = await new Client(stage).call(operation, async (runner) => {
      const { duplicate, status } = await runner.signal(operation.session, eventNamed(name), { id }, { id });
      return duplicate ? "duplicate event ignored" : status ? "event stored" : "event kept for a session to come";
    });
    if (reply.status === "returned") return tally.count("outcome", String(reply.value));
    if (dice.chance(0.2)) return;
    tally.count("action", "sender tries again");
  }
}
