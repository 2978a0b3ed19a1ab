import type { History, Message } from "../events.js";
import { isRunResult, textIn } from "./check.js";

/** A prompt or a message, with where in the history it was first sent and first known to be stored. */
export interface Utterance {
  id: string;
  session: string;
  kind: "prompt" | "next_turn" | "after_run";
  sent: number;
  stored: number;
  /** The id of the one whose place it takes. */
  replaces: string | undefined;
}

/** An utterance in a conversation. One that is a question's result has that call's id. */
export interface Said {
  id: string;
  answers: string | undefined;
}

export function saidIn(messages: readonly Message[]): Said[] {
  return messages.flatMap((message) => {
    const id = message.role !== "assistant" && !message.source && /^\w+ for ([mr]\d+)$/.exec(textIn(message))?.[1];
    return id ? { id, answers: message.callId } : [];
  });
}

export function isCompacted(messages: readonly Message[]): boolean {
  return messages.some(({ source }) => source === "compaction");
}

/** Whether `one` has to come before `other`. Two that were on their way at once may come in either order. */
export function precedes(one: Utterance, other: Utterance): boolean {
  return one.stored < other.sent && !(one.kind === "after_run" && other.kind === "next_turn");
}

/** All that clients have said in a history, by what they were told. */
export class Utterances {
  readonly #all = new Map<string, Utterance>();

  constructor(history: History) {
    history.forEach((event, index) => {
      if (event.type === "entered") this.#store(event.run, index);
      if (event.type !== "sent" && event.type !== "replied") return;
      const { session, note, request } = event.operation;
      const id = note?.id ?? (request?.kind === "prompt" ? request.id : undefined);
      if (id === undefined) return;
      const [kind, replaces] = [note?.when ?? "prompt", request?.rewindTo?.id] as const;
      if (!this.#all.has(id)) this.#all.set(id, { id, session, kind, sent: index, stored: Infinity, replaces });
      if (event.type === "replied" && (event.reply.status === "returned" || isRunResult(event.reply)))
        this.#store(id, index);
    });
  }

  get(id: string): Utterance | undefined {
    return this.#all.get(id);
  }

  of(session: string): Utterance[] {
    return [...this.#all.values()].filter((each) => each.session === session);
  }

  /** Those that were stored before `index`, and that no rewind sent before then can have dropped. */
  owed(session: string, index: number): Utterance[] {
    const own = this.of(session);
    const mayDrop = ({ replaces, sent, stored }: Utterance, other: Utterance): boolean =>
      replaces !== undefined && sent < index && other.sent < stored && other.stored >= (this.get(replaces)?.sent ?? 0);
    return own.filter((each) => each.stored < index && !own.some((other) => other !== each && mayDrop(other, each)));
  }

  #store(id: string, index: number): void {
    const utterance = this.#all.get(id);
    if (utterance) utterance.stored = Math.min(utterance.stored, index);
  }
}
