import type { History, Message } from "../events.js";

/** Reads a history, and reports each breach of one rule, with the position of the event that shows it. */
export type Check = (history: History, report: (index: number, message: string) => void) => void;

/** What the `ref` of an undo has after that of its call. */
export const UNDO = "/undo";

/** A call as a model sees it. */
export interface SeenCall {
  callId: string;
  ref: string;
  isError: boolean;
  receipt: string | undefined;
}

export function seenCalls(messages: readonly Message[]): SeenCall[] {
  const refs = new Map<string | undefined, string>();
  const seen: SeenCall[] = [];
  for (const { role, content, callId = "", isError = false } of messages) {
    if (role === "tool") seen.push({ callId, ref: refs.get(callId) ?? "", isError, receipt: receiptIn(content) });
    else if (typeof content !== "string")
      for (const part of content) refs.set(part.id, /"(?:ref|task)":"(.*?)"/.exec(part.arguments ?? "")?.[1] ?? "");
  }
  return seen;
}

export function receiptIn(result: unknown): string | undefined {
  return /receipt-\d+/.exec(typeof result === "string" ? result : JSON.stringify(result))?.[0];
}

export function isAtOrBelow(ref: string, top: string): boolean {
  return ref === top || ref.startsWith(`${top}/`);
}
