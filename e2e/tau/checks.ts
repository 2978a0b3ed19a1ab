import { isDeepStrictEqual } from "node:util";
import { EMPTY_TEXT } from "@nonoka/core/provider";
import type { LedgerEntry } from "./airline.js";
import { type ChatMessage, type Conversation, writesOf } from "./recordings.js";

/** Why a server would refuse these messages, or how they differ from the start of the recording. */
export function requestFault(conversation: Conversation, sent: ChatMessage[]): string | undefined {
  return pairingFault(sent) ?? historyFault(conversation, sent);
}

/** How the ledger differs from the recorded writes, each once and in order. */
export function ledgerFault(conversation: Conversation, ledger: LedgerEntry[]): string | undefined {
  const recorded = writesOf(conversation);
  if (ledger.length > recorded.length) return `${ledger.length} writes happened, and ${recorded.length} were recorded.`;
  for (const [at, { tool, args }] of recorded.entries()) {
    const entry = ledger[at];
    if (entry?.tool !== tool || !isDeepStrictEqual(entry.args, args))
      return `Write ${at} should be ${show([tool, args])}, and is ${entry ? show([entry.tool, entry.args]) : "missing"}.`;
  }
  const keys = new Set(ledger.map(({ idempotencyKey }) => idempotencyKey));
  return keys.size < ledger.length ? "Two writes have one idempotency key." : undefined;
}

function pairingFault(sent: ChatMessage[]): string | undefined {
  const used = new Set<string>();
  const unanswered: string[] = [];
  for (const { role, tool_calls = [], tool_call_id } of sent) {
    if (role === "tool") {
      if (unanswered.shift() !== tool_call_id) return `The result for ${tool_call_id} does not follow its call.`;
    } else if (unanswered.length > 0) break;
    for (const { id } of tool_calls) {
      if (used.has(id)) return `The call id ${id} is used twice.`;
      used.add(id);
      unanswered.push(id);
    }
  }
  return unanswered.length > 0 ? `The call ${unanswered[0]} has no result.` : undefined;
}

function historyFault({ system, messages }: Conversation, sent: ChatMessage[]): string | undefined {
  const recorded: ChatMessage[] = [{ role: "system", content: system }, ...messages];
  for (const [at, message] of sent.entries()) {
    const [expected, actual] = [recorded[at] && essenceOf(recorded[at]), essenceOf(message)];
    if (!isDeepStrictEqual(actual, expected))
      return `Message ${at} should be ${show(expected)}, and is ${show(actual)}.`;
  }
  return recorded[sent.length]?.role === "tool" || sent.at(-1)?.role === "assistant" || sent.length < 2
    ? "The request ends where the recording has no reply."
    : undefined;
}

/** Leaves out call ids, since one that is used again has to be replaced. An empty result is sent as a placeholder. */
function essenceOf({ role, content, tool_calls = [] }: ChatMessage): unknown[] {
  const text = role === "tool" ? content || EMPTY_TEXT.text : content;
  return [role, text, ...tool_calls.map((call) => [call.function.name, call.function.arguments])];
}

function show(value: unknown): string {
  return JSON.stringify(value ?? null).slice(0, 300);
}
