import type { Message } from "../events.js";
import type { Check } from "./check.js";

/** Every list of messages that a model is sent is one that a provider would accept. So is a stored one, up to its last reply. */
export const validConversation: Check = (history, report) => {
  history.forEach((event, index) => {
    const flaw = event.type === "modelAsked" && flawIn(event.messages);
    if (flaw) report(index, `The model was sent a conversation in which ${flaw}.`);
    const stored = event.type === "audited" && event.messages.length > 0 && flawIn(withoutLastReply(event.messages));
    if (stored) report(index, `${event.session} has a conversation in which ${stored}.`);
  });
};

/** A run that has failed may have left that reply's calls open. */
function withoutLastReply(messages: readonly Message[]): readonly Message[] {
  const last = messages.findLastIndex(({ role }) => role !== "assistant");
  return messages.slice(0, last + 1);
}

function flawIn(messages: readonly Message[]): string | undefined {
  if (messages[0]?.role !== "user") return "the first message is not a user's";
  const ids = new Set<string | undefined>();
  const open: (string | undefined)[] = [];
  for (const { role, content, callId } of messages) {
    if (role === "tool") {
      if (open.shift() !== callId) return `the result of ${callId} is out of place`;
      continue;
    }
    if (open.length > 0) break;
    for (const { type, id } of typeof content === "string" ? [] : content) {
      if (type !== "tool_call") continue;
      if (ids.has(id)) return `two calls have the id ${id}`;
      ids.add(id);
      open.push(id);
    }
  }
  if (open.length > 0) return `${open[0]} has no result`;
  return messages.at(-1)?.role === "assistant" ? "the last message is the model's own" : undefined;
}
