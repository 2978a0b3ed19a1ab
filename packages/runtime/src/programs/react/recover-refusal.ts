import { type Message, type ModelError, NonokaError } from "@nonoka/core";
import { stageHistory } from "../../context/fit-context.js";
import { type PlainerHistory, plainerHistories } from "../../context/plainer-histories.js";
import type { AgentScope } from "../../extensions/scope.js";
import { askModels, type ModelFailure, stopFor } from "../../models/gateway.js";
import type { Answered } from "../../models/model-call.js";
import { warn } from "../../observe/emit.js";
import { questionFor } from "./question.js";

const CHANGES: Record<PlainerHistory["reason"], string> = {
  limit: "the history was compacted",
  overflow: "the history was compacted",
  media: "images and files were taken out of the history",
  reasoning: "earlier reasoning was taken out of the history",
  refused: "the text of the messages that it had not yet read was taken out",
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

  async function askWith(messages?: readonly Message[]): Promise<Answered | undefined> {
    const outcome = await askModels(scope, questionFor(scope, models, messages));
    if (!Array.isArray(outcome)) return outcome;
    if (!outcome.some(isRefusal)) throw stopFor(outcome);
    return undefined;
  }

  let isConfirmed = isOverflow;
  for await (const { reason, messages } of plainerHistories(scope, {
    isOverflow,
    isFromServer: last.status !== undefined,
  })) {
    // A refusal that was a fluke must not cost the history anything.
    const unchanged = isConfirmed ? undefined : await askWith();
    if (unchanged) return unchanged;
    isConfirmed = true;

    const answered = await askWith(messages);
    if (!answered) continue;
    stageHistory(scope, reason, messages);
    warn(scope, `${answered.route.name} refused the request, and took it once ${CHANGES[reason]}. ${last.message}`);
    return answered;
  }
  throw stopFor(failures);
}

function isRefusal(failure: ModelFailure): failure is ModelFailure & { error: ModelError } {
  const { error } = failure;
  if (error === "timeout" || (error.kind !== "invalid_request" && error.kind !== "context_overflow")) return false;
  // No history makes up for a model that does not exist, or for a setting that the provider will not send.
  const isMisconfigured = error.cause instanceof NonokaError && error.cause.code === "invalid_agent";
  return error.status !== 404 && !isMisconfigured;
}
