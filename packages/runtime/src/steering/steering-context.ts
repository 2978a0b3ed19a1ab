import {
  type Agent,
  type Awaitable,
  type Capability,
  type GenerateOptions,
  type SteeringContext,
  textOf,
} from "@nonoka/core";
import { canonicalJson, own, pointOf } from "@nonoka/core/internal";
import { agentTool } from "../agents/agent-tool.js";
import { estimateRequest } from "../context/token-meter.js";
import { Caller } from "../dispatch/caller.js";
import { generate } from "../gateway/gateway.js";
import { announce } from "../gateway/model-call.js";
import { digest } from "../journal/digest.js";
import { EvidenceReader } from "../journal/evidence.js";
import type { Scope } from "../run/scope.js";
import { Stop } from "../run/stop.js";

/** Calls an extension or a strategy. `helper` names it, so that when it is called again it finds its recorded work. */
export async function withSteeringContext<T>(
  scope: Scope,
  helper: string,
  callback: (ctx: SteeringContext) => Awaitable<T>,
): Promise<T> {
  const { env, journal, thread, info, control } = scope;
  const caller = new Caller(scope, { helper });
  const callTool = (tool: string | Capability, args: unknown): Promise<never> =>
    caller.call(tool, args) as Promise<never>;
  const asked = new Map<string, number>();
  // By what is asked, since concurrent requests may come in another order the second time.
  const keyOf = (options: GenerateOptions): string => {
    const request = digest(canonicalJson(options)).slice(0, 12);
    return `${helper} ${request}-${asked.set(request, (asked.get(request) ?? 0) + 1).get(request)}`;
  };
  const ctx: SteeringContext = {
    ...info,
    messages: thread.context,
    task: thread.run.task,
    turn: thread.run.turns,
    generate: (options) => caller.track(() => generateAside(scope, keyOf(options), options)),
    callTool,
    runAgent: (agent: Agent, task) => callTool(agentTool(agent), { task }),
    async evidence() {
      await journal.commit();
      scope.evidence ??= new EvidenceReader(env.store, info.sessionId, thread.run.firstSeq, info.path);
      return scope.evidence.read();
    },
  };
  try {
    return await control.until(callback(ctx), env.graceMs);
  } finally {
    // A pause or a spent budget holds even if the callback caught it.
    await caller.close();
  }
}

async function generateAside(
  scope: Scope,
  key: string,
  { prompt, system, model, maxTokens }: GenerateOptions,
): Promise<string> {
  const { journal, thread, path, agent } = scope;
  const recorded = own(thread.run.helpers[pointOf(key)]?.asides ?? {}, key);
  if (recorded !== undefined) return recorded;

  const messages = [{ role: "user" as const, content: prompt }];
  const limit = agent.runtimeLimits.maxContextTokens ?? Infinity;
  if (estimateRequest({ system, messages, tools: [] }) > limit)
    throw new Error(`The request to generate() is over the maxContextTokens of ${limit}.`);
  const answered = await generate(scope, {
    models: model ? [model].flat() : agent.models,
    aside: key,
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
  if (isWhole) journal.stage({ type: "aside_replied", path, key, text, spend });
  else journal.stage({ type: "model_failed", path, model: spend.model, kind: "discarded", message: fault, spend });
  await journal.commit();
  await announce(scope, answered);
  if (!isWhole) throw new Error(fault);
  return text;
}

/** That a helper's model failed is for the helper to deal with. Budgets and cancellation are not. */
function asCatchable(error: unknown): never {
  const reason = error instanceof Stop && error.reason;
  if (reason === "model_error" || reason === "model_timeout" || reason === "context_overflow")
    throw new Error((error as Stop).message);
  throw error;
}
