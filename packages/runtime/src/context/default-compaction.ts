import { type Message, splitExchanges, type ToolMessage, textOf } from "@nonoka/core";
import { isFromPerson, shortenResult } from "@nonoka/core/internal";
import { estimateMessages } from "../models/token-meter.js";
import { isLedger, writeLedger } from "./ledger.js";

type Exchange = readonly Message[];

/** One big step, so that the prefix, and with it the provider's cache, then stays put for many turns. */
const TARGET_SHARE = 0.5;
const LEDGER_SHARE = 0.12;
const MAX_LEDGER_TOKENS = 2000;
const MIN_RESULT_CHARACTERS = 200;

/**
 * Drops whole old exchanges and leaves a ledger of them. The task, the latest user message, a summary and protected
 * results stay. The result is over the budget only if those alone are.
 */
export function defaultCompaction(messages: readonly Message[], budget: number): Message[] {
  const exchanges = splitExchanges(messages);
  const pinned = findPinned(exchanges);
  const ledgerTokens = Math.min(budget * LEDGER_SHARE, MAX_LEDGER_TOKENS);
  const keepFrom = (cut: number): Message[] => {
    const old = exchanges.slice(0, cut);
    const ledger = writeLedger(old.filter((exchange) => !pinned.has(exchange)).flat(), ledgerTokens);
    return [...old.filter((exchange) => pinned.has(exchange)).flat(), ...ledger, ...exchanges.slice(cut).flat()];
  };

  const kept = shortenToFit(keepFrom(findCut(exchanges, pinned, budget * TARGET_SHARE - ledgerTokens)), budget);
  // The last reply is itself too large, and a reply cannot be shortened.
  return estimateMessages(kept) <= budget ? kept : shortenToFit(keepFrom(exchanges.length), budget);
}

function findPinned(exchanges: readonly Exchange[]): Set<Exchange> {
  const fromPerson = exchanges.filter(([first]) => isFromPerson(first));
  const summary = exchanges.findLast(
    ([first]) => first?.role === "user" && first.source === "compaction" && !isLedger(first),
  );
  // By text, so that loading the same thing twice pins only the later copy.
  const protectedResults = new Map<string, Exchange>();
  for (const exchange of exchanges) {
    for (const message of exchange)
      if (message.role === "tool" && message.protected) protectedResults.set(textOf(message), exchange);
  }
  return new Set(
    [fromPerson[0], fromPerson.at(-1), summary, ...protectedResults.values()].filter((each) => each !== undefined),
  );
}

/** The index from which everything is kept: what the model has yet to read, and as much before it as there is room for. */
function findCut(exchanges: readonly Exchange[], pinned: ReadonlySet<Exchange>, room: number): number {
  const latest = exchanges.findLastIndex(([first]) => first?.role !== "user" || !first.source);
  // A prompt whose run failed is unread too.
  const unread = Math.min(latest, exchanges.findLastIndex(([first]) => first?.role === "assistant") + 1);
  let left = room - estimateMessages([...pinned].flat());
  for (let index = exchanges.length - 1; index >= 0; index--) {
    const exchange = exchanges[index] as Exchange;
    if (!pinned.has(exchange)) left -= estimateMessages(exchange);
    if (index < unread && (left < 0 || isLedger(exchange[0]))) return index + 1;
  }
  return 0;
}

/** Cuts the longest results down until the whole fits, with room to go on. Protected ones are cut last. */
function shortenToFit(messages: Message[], budget: number): Message[] {
  if (estimateMessages(messages) <= budget) return messages;
  let fitted = messages;
  for (const cutProtected of [false, true]) {
    const isCut = (message: Message): message is ToolMessage =>
      message.role === "tool" && (cutProtected || !message.protected);
    const before = fitted;
    for (let keep = budget * 2; keep >= MIN_RESULT_CHARACTERS; keep *= 0.7) {
      const dropMedia = keep * 0.7 < MIN_RESULT_CHARACTERS;
      fitted = before.map((message) => (isCut(message) ? shorten(message, Math.floor(keep), dropMedia) : message));
      if (estimateMessages(fitted) <= budget * 0.75) return fitted;
    }
    if (estimateMessages(fitted) <= budget) return fitted;
  }
  return fitted;
}

function shorten(message: ToolMessage, keep: number, dropMedia: boolean): ToolMessage {
  const whole = textOf(message);
  const media = typeof message.content === "string" ? [] : message.content.filter((part) => part.type !== "text");
  if (whole.length <= keep && !(dropMedia && media.length > 0)) return message;
  const text = shortenResult(whole, keep, message.callId);
  if (media.length === 0) return { ...message, content: text };
  return {
    ...message,
    content: dropMedia
      ? `${text}\n[${media.length} images or files are left out.]`
      : [{ type: "text", text }, ...media],
  };
}
