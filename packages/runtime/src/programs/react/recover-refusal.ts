import { type ModelError, NonokaError } from "@nonoka/core";
import { isFromPerson, sinceLastReply } from "@nonoka/core/internal";
import { stageHistory } from "../../context/fit-context.js";
import { type PlainerHistory, plainerHistories, type Suspect } from "../../context/plainer-histories.js";
import type { AgentScope } from "../../extensions/scope.js";
import { askModels, type ModelFailure, type ModelQuery, stopFor } from "../../models/gateway.js";
import type { Answered } from "../../models/model-call.js";
import { estimateMessages } from "../../models/token-meter.js";
import { notify, warn } from "../../observe/emit.js";
import { queryFor } from "./model-query.js";

/** No server's window is too small for a history below this. */
const MIN_SUSPECT_TOKENS = 1000;
const CHANGES: Record<PlainerHistory["reason"], string> = {
  overflow: "the history was compacted",
  media: "images and files were taken out of the history",
  reasoning: "earlier reasoning was taken out of the history",
  refused: "the text of some messages was taken out of the history",
};

/**
 * If a provider has refused the history itself, every later request would fail too. So plainer ones are tried. One
 * becomes the thread's only when it has got a reply, and a refusal with another cause leaves the history as it was.
 */
export async function recoverFromRefusal(scope: AgentScope, failures: readonly ModelFailure[]): Promise<Answered> {
  const refusals = failures.filter(isRefusal);
  const last = refusals.at(-1)?.error;
  if (!last) throw stopFor(failures);
  const models = refusals.map(({ model }) => model);
  const isOverflow = last.kind === "context_overflow";

  async function ask(query: ModelQuery): Promise<Answered | undefined> {
    const outcome = await askModels(scope, query);
    if (!Array.isArray(outcome)) return outcome;
    if (!outcome.some(isRefusal)) throw stopFor(outcome);
    return undefined;
  }

  let mayBeFluke = !isOverflow;
  for await (const { reason, messages } of plainerHistories(scope, suspectsOf(scope, last))) {
    const unchanged = mayBeFluke && (await ask(queryFor(scope, models)));
    if (unchanged) return unchanged;
    mayBeFluke = false;

    // A reply that may yet be discarded is not shown as it is written.
    const answered = await ask(queryFor(scope, models, { messages, isSilent: !isOverflow }));
    if (!answered) continue;
    const original = !isOverflow && (await askIfRecovered(scope, answered));
    if (original) return original;
    stageHistory(scope, reason, messages);
    warn(scope, `${answered.route.name} refused the request, and took it once ${CHANGES[reason]}. ${last.message}`);
    return answered;
  }
  throw stopFor(failures);
}

/** The server may simply have come right while plainer histories were tried. If not, this is refused, and costs nothing. */
async function askIfRecovered(scope: AgentScope, { route, spend }: Answered): Promise<Answered | undefined> {
  let isStillRefused = false;
  try {
    const outcome = await askModels(scope, queryFor(scope, [route.name]));
    isStillRefused = Array.isArray(outcome);
    return Array.isArray(outcome) ? undefined : outcome;
  } finally {
    const message = "This reply was to a changed history, which was not kept.";
    if (!isStillRefused) {
      scope.journal.stage({
        type: "model_failed",
        path: scope.path,
        model: route.name,
        kind: "discarded",
        message,
        spend,
      });
      await notify(scope, "onLlmUsage", () => spend);
    }
  }
}

/** Routers answer 404 for an image that no model of theirs takes, and 403 for text that their moderation flags. */
function isRefusal(failure: ModelFailure): failure is ModelFailure & { error: ModelError } {
  const { error } = failure;
  if (error === "timeout" || (error.cause instanceof NonokaError && error.cause.code === "invalid_agent")) return false;
  return (
    error.kind === "invalid_request" ||
    error.kind === "context_overflow" ||
    (error.kind === "auth" && error.status === 403)
  );
}

function suspectsOf({ thread }: AgentScope, { kind, status }: ModelError): Set<Suspect> {
  if (kind === "context_overflow")
    return new Set(["length", "media", ...(hasFailedPrompt(thread) ? ["text" as const] : [])]);
  const suspects = new Set<Suspect>(["reasoning", "media"]);
  // With no status, it is not known that a server has read the text.
  if (status !== undefined) suspects.add("text");
  if (status !== 403 && status !== 404 && estimateMessages(thread.context) >= MIN_SUSPECT_TOKENS)
    suspects.add("length");
  return suspects;
}

/** A prompt that got no reply may be what is too long. */
function hasFailedPrompt({ context }: AgentScope["thread"]): boolean {
  const unread = sinceLastReply(context);
  return unread.filter(isFromPerson).length > 1;
}
