import type { ContentPart, Message } from "@nonoka/core";
import type { RecordFields } from "@nonoka/core/internal";
import type { AgentScope } from "../extensions/scope.js";
import { withoutOpaque } from "../models/sendable-history.js";
import { estimateMessages } from "../models/token-meter.js";
import { defaultCompaction } from "./default-compaction.js";
import { compact } from "./fit-context.js";
import { writeLedger } from "./ledger.js";

/** A history that a provider may take after it has refused the thread's own. */
export interface PlainerHistory {
  reason: RecordFields["context_compacted"]["reason"];
  messages: readonly Message[];
}

export interface Refusal {
  /** The provider is known to have said that the request is too long. */
  isOverflow: boolean;
  /** The server itself turned the request away, so what it was sent may be the cause. */
  isFromServer: boolean;
}

/** The true limit is unknown. All we know is that it lies below what was sent. */
const FIRST_SHARE = 0.6;
const NEXT_SHARE = 0.25;
const MIN_BUDGET_TOKENS = 200;
/** No server's window is too small for a history below this. */
const MIN_SUSPECT_TOKENS = 1000;
const MEDIA_NOTE: ContentPart = { type: "text", text: "[An image or a file, which the model's provider refused.]" };

/**
 * What to try after a refusal, the smallest loss first. It does not go by the refusal's words, since servers have a
 * dozen for each fault. The latest prompt is never changed: an answer without it would be no answer.
 */
export async function* plainerHistories(scope: AgentScope, refusal: Refusal): AsyncGenerator<PlainerHistory> {
  const { context } = scope.thread;
  const { isOverflow, isFromServer } = refusal;
  const tokens = estimateMessages(context);
  const prompt = context.findLastIndex((message) => message.role === "user" && !message.source);
  const lastReply = context.findLastIndex(({ role }) => role === "assistant");
  const change = (
    reason: PlainerHistory["reason"],
    applies: (index: number) => boolean,
    plainer: (message: Message) => Message,
  ): PlainerHistory[] => {
    const messages = context.map((message, index) => (index !== prompt && applies(index) ? plainer(message) : message));
    return messages.some((message, index) => message !== context[index]) ? [{ reason, messages }] : [];
  };
  const isRead = (index: number): boolean => index <= lastReply;
  // An earlier run failed with these unread, so they are the likely cause.
  const isLeftOver = (index: number): boolean => index > lastReply && index < prompt;
  const isNew = (index: number): boolean => index > Math.max(lastReply, prompt);

  if (!isOverflow) yield* change("reasoning", isRead, withoutReasoning);
  yield* change("media", isLeftOver, withoutMedia);
  yield* change("media", isRead, withoutMedia);
  if (isFromServer || isOverflow) yield* change("refused", isLeftOver, withheld);

  const isLong = isOverflow || tokens >= MIN_SUSPECT_TOKENS;
  const shorter = isLong ? await shorterHistories(scope, tokens) : [];
  const unread = context.filter((message, index) => isNew(index) && message.role === "tool");
  const thatLeaveUnread = (fate: Fate): PlainerHistory[] =>
    shorter.filter(({ messages }) => fateOf(unread, messages) === fate);
  yield* thatLeaveUnread("whole");
  yield* change("media", isNew, withoutMedia);
  yield* thatLeaveUnread("shortened");
  if (isFromServer && !isOverflow) yield* change("refused", isNew, withheld);
  // There may be two faults at once.
  if (!isOverflow && context.some((message) => withoutMedia(message) !== message))
    yield* change(
      "media",
      () => true,
      (message) => withoutMedia(withoutReasoning(message)),
    );
  yield* thatLeaveUnread("dropped");

  // A compaction keeps the first prompt, which may itself be too long for this model.
  if (isLong && prompt > 0) {
    const ledger = writeLedger(context.slice(0, prompt), MIN_BUDGET_TOKENS);
    const rest = defaultCompaction(context.slice(prompt), MIN_SUSPECT_TOKENS);
    yield { reason: "overflow", messages: [...ledger, ...rest].map((each) => withoutReasoning(each)) };
  }
}

/** The agent's strategy is asked once, since it may pay for a summary. Further steps cut down what it gave. */
async function shorterHistories(scope: AgentScope, tokens: number): Promise<PlainerHistory[]> {
  const histories: PlainerHistory[] = [];
  let budget = Math.floor(tokens * FIRST_SHARE);
  let messages = await compact(scope, "overflow", budget);
  for (let size = tokens; ; ) {
    if (estimateMessages(messages) < size) histories.push({ reason: "overflow", messages });
    size = Math.min(size, estimateMessages(messages));
    budget = Math.floor(budget * NEXT_SHARE);
    if (budget < MIN_BUDGET_TOKENS) return histories;
    if (size > budget) messages = defaultCompaction(messages, budget);
  }
}

type Fate = "whole" | "shortened" | "dropped";

function fateOf(results: readonly Message[], kept: readonly Message[]): Fate {
  if (results.every((result) => kept.includes(result))) return "whole";
  const callIdOf = (message: Message): string | undefined => (message.role === "tool" ? message.callId : undefined);
  return results.every((result) => kept.some((each) => callIdOf(each) === callIdOf(result))) ? "shortened" : "dropped";
}

function withoutReasoning(message: Message): Message {
  const hasOpaque =
    message.role === "assistant" && [message, ...message.content].some(({ opaque }) => opaque !== undefined);
  return hasOpaque ? withoutOpaque(message) : message;
}

function withoutMedia(message: Message): Message {
  if (message.role === "assistant" || typeof message.content === "string") return message;
  if (message.content.every(({ type }) => type === "text")) return message;
  return { ...message, content: message.content.map((part) => (part.type === "text" ? part : MEDIA_NOTE)) };
}

function withheld(message: Message): Message {
  if (message.role === "assistant" || (message.role === "user" && message.source)) return message;
  if (message.role === "user") return { ...message, content: "[A message, which the model's provider refused.]" };
  const outcome = message.isError ? "ended in an error, and may have taken effect" : "succeeded";
  return { ...message, content: `[The call ${outcome}. The model's provider refused the text of its result.]` };
}
