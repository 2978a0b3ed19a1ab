import type { History, Message, Reply } from "../events.js";

/** Reads a history, and reports each breach of one rule, with the position of the event that shows it. */
export type Check = (history: History, report: (index: number, message: string) => void) => void;

/** The statuses of a session whose run has ended. */
export const ENDED = ["completed", "failed", "cancelled"];

/** A call as a model sees it. */
export interface SeenCall {
  callId: string;
  ref: string;
  isError: boolean;
  receipt: string | undefined;
  /** The messages that are the results of its reply's questions. */
  answersBeside: readonly string[];
}

export function seenCalls(messages: readonly Message[]): SeenCall[] {
  const refs = new Map<string | undefined, string>();
  const seen: SeenCall[] = [];
  let answersBeside: string[] = [];
  for (const message of messages) {
    const { role, content, callId = "", isError = false } = message;
    if (role === "tool") answersBeside.push(...(/^\w+ for (m\d+)$/.exec(textIn(message))?.slice(1) ?? []));
    else answersBeside = [];
    if (role === "tool")
      seen.push({ callId, ref: refs.get(callId) ?? "", isError, receipt: receiptIn(content), answersBeside });
    else if (typeof content !== "string")
      for (const part of content)
        refs.set(part.id, /"(?:ref|task|question)":"(.*?)"/.exec(part.arguments ?? "")?.[1] ?? "");
  }
  return seen;
}

export function textIn({ content }: Message): string {
  return typeof content === "string" ? content : content.map(({ text }) => text ?? "").join("");
}

/** The number of the turn that gave each of the model's replies. */
export function repliesIn(messages: readonly Message[]): number[] {
  return messages.flatMap((each) => (each.role === "assistant" ? Number(/#(\d+)/.exec(textIn(each))?.[1]) : []));
}

export function isRunResult({ status }: Reply): boolean {
  return ["completed", "paused", "waiting", "failed", "cancelled"].includes(status);
}

export function receiptIn(result: unknown): string | undefined {
  return /receipt-\d+/.exec(typeof result === "string" ? result : JSON.stringify(result))?.[0];
}

export function isAtOrBelow(ref: string, top: string): boolean {
  return ref === top || ref.startsWith(`${top}/`);
}
