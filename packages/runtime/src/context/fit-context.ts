import type { CompactionContext, Message } from "@nonoka/core";
import { findHistoryFault, type RecordFields } from "@nonoka/core/internal";
import { Stop } from "../control/stop.js";
import { Callbacks } from "../extensions/callbacks.js";
import type { AgentScope } from "../extensions/scope.js";
import { estimateMessages, estimateText, TokenMeter } from "../models/token-meter.js";
import { defaultCompaction } from "./default-compaction.js";

type Compaction = RecordFields["context_compacted"];

/** The rest is the margin for an estimate that falls short. */
const USABLE_SHARE = 0.9;
const DEFAULT_REPLY_TOKENS = 8192;

/** Compacts the context if the next request would come near the limit. */
export function fitContext(scope: AgentScope): Promise<void> | undefined {
  const limit = scope.agent.runtimeLimits.maxContextTokens ?? windowOf(scope);
  if (limit === undefined) return undefined;
  const { tokens, room } = measure(scope, limit * USABLE_SHARE);
  return tokens > room ? makeRoom(scope, tokens, room) : undefined;
}

async function makeRoom(scope: AgentScope, tokens: number, budget: number): Promise<void> {
  const { maxContextTokens } = scope.agent.runtimeLimits;
  // The estimate errs high, so where the limit is only the model's window, the provider has the last word.
  if (maxContextTokens === undefined && estimateMessages(defaultCompaction(scope.thread.context, budget)) > budget)
    return;
  const messages = await compact(scope, "limit", budget);
  const needed = estimateMessages(messages);
  if (needed > budget) {
    const message = `The prompt, the tools and the task are about ${needed - budget} tokens too long for a maxContextTokens of ${maxContextTokens ?? windowOf(scope)}. Raise it, or shorten them.`;
    throw Stop.fail("context_overflow", message);
  }
  stageHistory(scope, "limit", messages, tokens);
  await scope.journal.commit();
}

function windowOf({ agent, env }: AgentScope): number | undefined {
  const [model = ""] = agent.models;
  const window = env.router.route(model).capabilities.contextWindow ?? env.catalog.contextWindow(model);
  return window && window - Math.min(agent.maxTokens ?? DEFAULT_REPLY_TOKENS, window / 4);
}

function measure(scope: AgentScope, limit: number): { tokens: number; room: number } {
  const { systemPrompt, toolset, agent, thread } = scope;
  const output = agent.output ? JSON.stringify(agent.output.jsonSchema) : "";
  const overhead = estimateText(systemPrompt + output) + toolset.tokens;
  return TokenMeter.of(thread).read(thread, overhead, limit);
}

/** A history within the budget, by the agent's strategy. It records nothing but the strategy's own calls. */
export async function compact(
  scope: AgentScope,
  reason: CompactionContext["reason"],
  budgetTokens: number,
): Promise<readonly Message[]> {
  const { context } = scope.thread;
  const strategy = scope.agent.contextStrategy;
  const callbacks = new Callbacks(scope, "compaction");
  if (!strategy) {
    callbacks.settle();
    return defaultCompaction(context, budgetTokens);
  }

  const messages = await callbacks.run(undefined, (ctx) =>
    strategy.compact({
      ...ctx,
      messages: [...context],
      reason,
      budgetTokens,
      countTokens: estimateMessages,
      defaultCompaction: (room = budgetTokens) => defaultCompaction(context, room),
    }),
  );
  callbacks.settle();
  const fault = messages?.length > 0 ? findHistoryFault(messages) : "it is empty";
  if (fault) throw Stop.fail("error", `The context strategy gave a history that cannot be sent: ${fault}.`);
  return estimateMessages(messages) <= budgetTokens ? messages : defaultCompaction(messages, budgetTokens);
}

/** Kept messages are recorded as ranges, so a compaction adds to the journal only what it wrote. */
export function stageHistory(
  scope: AgentScope,
  reason: Compaction["reason"],
  messages: readonly Message[],
  tokensBefore = estimateMessages(scope.thread.context),
): void {
  const positions = new Map(scope.thread.context.map((message, index) => [message, index]));
  const pieces: ([number, number] | Message)[] = [];
  for (const message of messages) {
    const position = positions.get(message);
    const last = pieces.at(-1);
    if (position === undefined) pieces.push(structuredClone(message));
    else if (Array.isArray(last) && last[1] === position) last[1]++;
    else pieces.push([position, position + 1]);
  }
  scope.journal.stage({
    type: "context_compacted",
    path: scope.path,
    reason,
    pieces,
    tokensBefore,
    tokensAfter: estimateMessages(messages),
  });
}
