import { own } from "@nonoka/core/internal";
import { oneLine } from "../terminal/plain-text.js";

const REMOVED: Record<string, string> = {
  media: "an image or a file, so the model goes on without",
  reasoning: "earlier reasoning, so the model goes on without",
  refused: "the text of a message or a result, so the model goes on without",
};

/** Why the history was rewritten. */
export function describeCompaction(reason: string, tokens?: { tokensBefore?: unknown; tokensAfter?: unknown }): string {
  if (reason === "media_limit") return "left older images and files out of the context, to stay within its limit";
  const removed = own(REMOVED, reason);
  if (removed) return `the provider refused ${removed}`;
  return `compacted the context${tokens ? ` from ${tokens.tokensBefore} to ${tokens.tokensAfter} tokens` : ""}`;
}

/** A message that came during a run. One with a `source` is not a person's, but a background workflow's result or the like. */
export function describeMessage(text: string, source: unknown): string {
  return source === undefined ? `← user: ${text}` : `← ${text}`;
}

export function describeHandoff(from: string, to: string): string {
  return `⇄ ${oneLine(from)} hands the conversation to ${oneLine(to)}`;
}

export function describeRewind(from: unknown): string {
  return `↶ rewound: the model no longer sees what came from #${from} to here`;
}

/** What a `bad_reply` means. Its message alone reads like a refusal of the request. */
export const BAD_REPLY = "wrote a reply that its server could not use";
