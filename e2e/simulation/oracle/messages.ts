import type { Event, Transcript } from "../events.js";
import { type Check, ENDED, repliesIn } from "./check.js";
import { isCompacted, precedes, saidIn, type Utterance, Utterances } from "./utterances.js";

/** No conversation has a message twice, out of order, or from another session. A fork has only those it was made with. */
export const messagesInOrder: Check = (history, report) => {
  const utterances = new Utterances(history);
  const inherited = new Map<string, string[]>();

  history.forEach((event, index) => {
    if (!hasConversation(event)) return;
    const ids = saidIn(event.messages).map(({ id }) => id);
    if (event.type === "forked") inherited.set(event.session, ids);
    const said = ids.flatMap((id) => utterances.get(id) ?? []);
    said.forEach((each, at) => {
      if (said.indexOf(each) < at) report(index, `${each.id} is in the conversation twice.`);
      const overtaken = said.slice(at + 1).find((later) => later.session === each.session && precedes(later, each));
      if (overtaken) report(index, `${each.id} has overtaken ${overtaken.id}.`);
      if (each.kind !== "prompt" && each.session !== event.session && !inherited.get(event.session)?.includes(each.id))
        report(index, `${each.id} was sent to ${each.session}, and has come to ${event.session}.`);
    });
  });
};

/**
 * The model is sent each acknowledged message: before whatever was said after it, and at the latest in the turn after the
 * one that was about to begin. It then stays in view until a compaction. No run ends with one left waiting for good.
 */
export const messagesArrive: Check = (history, report) => {
  const utterances = new Utterances(history);
  const shown = new Set<Utterance | undefined>();
  const turns = new Map<number, { session: string; index: number }>();

  history.forEach((event, index) => {
    if (!hasConversation(event) || event.type === "forked") return;
    const { session, messages } = event;
    const said = saidIn(messages).flatMap(({ id }) => utterances.get(id) ?? []);
    const missing = utterances.owed(session, index).filter((each) => each.kind !== "prompt" && !said.includes(each));
    if (event.type !== "modelAsked") {
      // Workers leave a run that has killed its processes for a person to resume.
      const isHeldBack = event.type === "settled" && event.reason === "crash_loop";
      const left = ENDED.includes(event.status ?? "") && !isHeldBack ? missing : [];
      for (const { id } of left) report(index, `${session} has come to rest as ${event.status}, without ${id}.`);
      return;
    }

    const previous = turns.get(repliesIn(messages).at(-1) ?? 0);
    turns.set(event.turn?.number ?? 0, { session, index });
    for (const each of missing) {
      const later = said.find((other) => other.session === session && precedes(each, other));
      if (shown.has(each)) {
        if (!isCompacted(messages)) report(index, `${each.id} has gone from the conversation.`);
      } else if (later) report(index, `The model is sent ${later.id}, and has never been sent ${each.id}.`);
      else if (each.kind === "next_turn" && previous?.session === session && each.stored < previous.index)
        report(index, `A whole turn has passed ${each.id} by.`);
    }
    for (const each of said) if (each.session === session) shown.add(each);
  });
};

/** An `after_run` message begins a run, or comes before the prompt that does. No message cancels a run. */
export const messagesLeaveRuns: Check = (history, report) => {
  const utterances = new Utterances(history);
  const runs = new Map<string, string>();
  const shown = new Set<string>();
  const stopped = new Set<string>();

  history.forEach((event, index) => {
    if (event.type === "entered") runs.set(event.session, event.run);
    if (event.type === "sent") {
      const { method, session, request } = event.operation;
      if (method === "cancel" || request?.supersede || request?.rewindTo) stopped.add(session);
    }
    if (
      event.type === "written" &&
      event.rest?.status === "cancelled" &&
      runs.has(event.session) &&
      !stopped.has(event.session)
    )
      report(index, `${event.session} is cancelled, and nobody asked for that.`);
    if (event.type !== "modelAsked" || !event.turn) return;

    const said = saidIn(event.messages);
    const run = runs.get(event.session);
    const promptAt = said.findIndex(({ id }) => id === run);
    said.forEach(({ id, answers }, at) => {
      const { kind, session } = utterances.get(id) ?? {};
      if (kind !== "after_run" || session !== event.session || shown.has(id)) return;
      shown.add(id);
      if (answers || at > promptAt) report(index, `${id} was to wait for the end of the run of ${run}.`);
    });
  });
};

/** A sender is told that a message is a duplicate if it has been acknowledged before, and never if it is new. */
export const duplicatesTold: Check = (history, report) => {
  const utterances = new Utterances(history);
  const tries = new Map<string, number>();

  history.forEach((event, index) => {
    const note = (event.type === "sent" || event.type === "replied") && event.operation.note;
    if (!note) return;
    if (event.type === "sent") tries.set(note.id, (tries.get(note.id) ?? 0) + 1);
    if (event.type !== "replied" || event.reply.status !== "returned") return;
    const isDuplicate = event.reply.value === "duplicate";
    if (isDuplicate && tries.get(note.id) === 1) report(index, `${note.id} is new, and was taken for a duplicate.`);
    if (!isDuplicate && (utterances.get(note.id)?.stored ?? index) < index)
      report(index, `${note.id} has been stored a second time.`);
  });
};

/** What the agent that has the conversation is sent, and what a client reads. A sub-agent has a conversation of its own. */
export function hasConversation<Each extends Event>(event: Each): event is Extract<Each, Transcript> {
  return event.type === "modelAsked" ? event.turn !== undefined : "messages" in event;
}
