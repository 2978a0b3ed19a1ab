import { type GenerateOptions, textOf } from "@nonoka/core";
import type { CallbackPoint } from "@nonoka/core/internal";
import { Stop } from "../control/stop.js";
import { generate } from "../models/gateway.js";
import { announce } from "../models/model-call.js";
import type { ModelScope } from "../models/scope.js";
import { estimateRequest } from "../models/token-meter.js";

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
  const answered = await generate(scope, {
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
    }),
  }).catch(asCatchable);
  const { reply, spend } = answered;
  const isWhole = reply.finish !== "length" && reply.finish !== "refusal";
  const text = textOf(reply);
  const fault = `The model's reply was ${reply.finish === "length" ? "cut off" : "a refusal"}.`;
  if (isWhole) journal.stage({ type: "aside_replied", path, point, key, text, spend });
  else journal.stage({ type: "model_failed", path, model: spend.model, kind: "discarded", message: fault, spend });
  await journal.commit();
  await announce(scope, answered);
  if (!isWhole) throw new Error(fault);
  return text;
}

/** That its model failed is for the callback to deal with. Budgets and cancellation are not. */
function asCatchable(error: unknown): never {
  const reason = error instanceof Stop && error.reason;
  if (reason === "model_error" || reason === "model_timeout" || reason === "context_overflow")
    throw new Error((error as Stop).message);
  throw error;
}
