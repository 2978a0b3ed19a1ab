import { own } from "@nonoka/core/internal";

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

/** What a `bad_reply` means. Its message alone reads like a refusal of the request. */
export const BAD_REPLY = "wrote a reply that its server could not use";
