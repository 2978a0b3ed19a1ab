import type { Message, Middleware } from "@nonoka/core";
import { findHistoryFault } from "@nonoka/core/internal";
import type { EvalCase } from "../cases/case.js";
import { invalid } from "../options.js";

/** Throws if a provider would refuse it. */
export function historyOf({ id, history = [] }: EvalCase): Message[] {
  const messages = history.map((message): Message => {
    if (message.role === "tool") return message;
    if (message.role === "user") return { role: "user", content: message.content };
    const { content } = message;
    // Signatures and reasoning are bound to the conversation that they came from.
    const parts = typeof content === "string" ? [{ type: "text", text: content } as const] : content;
    const plain = parts.flatMap((part) => (part.type === "reasoning" ? [] : { ...part, opaque: undefined }));
    return { role: "assistant", model: "", content: plain };
  });
  const fault = findHistoryFault([...messages, { role: "user", content: "The prompt." }]);
  if (fault) throw invalid(`In the history of case "${id}", ${fault}`);
  return messages;
}

/** Puts the history before what the session holds, in each request of the agent that has the conversation. */
export function withHistory(history: readonly Message[]): Middleware {
  return {
    model: ({ path, sideModelCall, request }, next) =>
      history.length > 0 && path.length === 0 && sideModelCall === undefined
        ? next({ ...request, messages: [...history, ...request.messages] })
        : next(),
  };
}
