import { type Message, toolCallsOf } from "./message.js";

/** Says why a provider would refuse this history, or nothing if every call has exactly one result right after it. */
export function findHistoryFault(messages: readonly Message[]): string | undefined {
  let awaited: string[] = [];
  for (const message of messages) {
    const expected = awaited.shift();
    if (message.role === "tool") {
      if (message.callId !== expected) return `the result of call ${message.callId} does not follow its call`;
    } else {
      if (expected !== undefined) return `call ${expected} has no result`;
      awaited = toolCallsOf(message).map((call) => call.id);
    }
  }
  return awaited.length > 0 ? `call ${awaited[0]} has no result` : undefined;
}

/**
 * Groups messages into the units that must be kept or dropped whole: a reply with its results, or a user message.
 *
 * @example
 * ```ts
 * const lastFive = (messages: Message[]) => splitExchanges(messages).slice(-5).flat();
 * ```
 */
export function splitExchanges(messages: readonly Message[]): Message[][] {
  const exchanges: Message[][] = [];
  for (const message of messages) {
    const last = exchanges.at(-1);
    if (message.role === "tool" && last) last.push(message);
    else exchanges.push([message]);
  }
  return exchanges;
}
