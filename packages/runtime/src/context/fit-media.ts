import type { ContentPart, Message } from "@nonoka/core";
import { isFromPerson, mediaBytesOf, sinceLastReply } from "@nonoka/core/internal";
import { settleLeftovers } from "../extensions/callbacks.js";
import type { AgentScope } from "../extensions/scope.js";
import { warn } from "../observe/emit.js";
import { stageHistory } from "./fit-context.js";
import { withoutMedia } from "./withheld-messages.js";

/** As base64, that is within the 32 MB that a request to Anthropic may have. */
const DEFAULT_MAX_BYTES = 20_000_000;

const LEFT_OUT: ContentPart = { type: "text", text: "[An image or a file, which is left out to save space.]" };
const UNSEEN: ContentPart = {
  type: "text",
  text: "[An image or a file that you have not seen, since there were too many at once. Ask for fewer at a time.]",
};

/** Takes older images and files out of the context once they pass the limit. An image is few tokens, but many bytes. */
export function fitMedia(scope: AgentScope): void {
  const { context, mediaBytes } = scope.thread;
  const limit = scope.agent.runtimeLimits.maxMediaBytes ?? DEFAULT_MAX_BYTES;
  if (mediaBytes <= limit) return;
  const unread = new Set(sinceLastReply(context));
  const dropped = mediaToDrop(context, unread, mediaBytes, limit);
  if (dropped.size === 0) return;
  settleLeftovers(scope, "compaction");
  const messages = context.map((message) =>
    dropped.has(message) ? withoutMedia(message, unread.has(message) ? UNSEEN : LEFT_OUT) : message,
  );
  stageHistory(scope, "media_limit", messages);
  if ([...dropped].some((message) => unread.has(message)))
    warn(
      scope,
      `New images or files were over maxMediaBytes (${limit}) together, so the model is told that it has not seen some.`,
    );
}

/** The latest prompt keeps its media, and so does the newest message that has any. */
function mediaToDrop(
  context: readonly Message[],
  unread: ReadonlySet<Message>,
  total: number,
  limit: number,
): Set<Message> {
  const prompt = context.findLast(isFromPerson);
  const candidates = context
    .filter(({ content }) => mediaBytesOf(content) > 0)
    .slice(0, -1)
    .filter((message) => message !== prompt);
  const dropped = new Set<Message>();
  let left = total;

  function dropUntil(target: number, isDropped: (message: Message) => boolean): void {
    for (const message of candidates) {
      if (left <= target || dropped.has(message) || !isDropped(message)) continue;
      dropped.add(message);
      left -= mediaBytesOf(message.content);
    }
  }

  // Results that the model has seen go first, and in one big step, so that the provider's cache then stays put.
  dropUntil(limit / 2, (message) => message.role === "tool" && !message.protected && !unread.has(message));
  dropUntil(limit, () => true);
  return dropped;
}
