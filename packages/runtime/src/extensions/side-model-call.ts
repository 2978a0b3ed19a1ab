import type { FinishReason, GenerateOptions } from "@nonoka/core";
import { answerOf, type CallbackPoint } from "@nonoka/core/internal";
import { askModels, MAX_EMPTY_REPLIES, type ModelQuery, stopFor } from "../models/gateway.js";
import { notifyReply } from "../models/model-call.js";
import type { ModelScope } from "../models/scope.js";
import { estimateRequest } from "../models/token-meter.js";

const FLAWS: Partial<Record<FinishReason, string>> = { length: "cut off", refusal: "a refusal" };

/** Asks a model for a callback, outside the conversation, and records the reply under `key`. */
export async function sideModelCall(
  scope: ModelScope,
  point: CallbackPoint,
  key: string,
  { prompt, system, model, maxTokens }: GenerateOptions,
): Promise<string> {
  const { journal, path, agent } = scope;
  const messages = [{ role: "user" as const, content: prompt }];
  const limit = agent.runtimeLimits.maxContextTokens ?? Infinity;
  if (estimateRequest({ system, messages, tools: [] }) > limit)
    throw new Error(`The request to generate() is over the maxContextTokens of ${limit}.`);
  const query: ModelQuery = {
    models: model ? [model].flat() : agent.models,
    sideModelCall: `${point} ${key}`,
    request: (route, signal) => ({
      model: route.model,
      signal,
      system,
      messages,
      tools: [],
      toolChoice: "auto",
      maxTokens,
      // They may say where the conversation is allowed to go.
      providerOptions: agent.providerOptions?.[route.provider.name],
    }),
  };
  for (let emptyReplies = 0; ; emptyReplies++) {
    const answered = await askModels(scope, query);
    // That its model failed is for the callback to deal with, so this is no `Stop`.
    if (Array.isArray(answered)) throw new Error(stopFor(answered).message);
    const { reply, spend } = answered;
    const text = answerOf(reply);
    const flaw = FLAWS[reply.finish] ?? (text.trim() ? undefined : "empty");
    const message = `The model's reply was ${flaw}.`;
    if (flaw) journal.stage({ type: "model_failed", path, model: spend.model, kind: "discarded", message, spend });
    else journal.stage({ type: "aside_replied", path, point, key, text, spend });
    await journal.commit();
    await notifyReply(scope, answered);
    if (!flaw) return text;
    if (flaw !== "empty" || emptyReplies >= MAX_EMPTY_REPLIES) throw new Error(message);
  }
}
