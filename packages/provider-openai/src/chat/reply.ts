import { type FinishReason, ModelError, type ModelReply, type ModelRequest } from "@nonoka/core";
import { type ModelAttempt, serverError } from "@nonoka/core/provider";
import { tokenUsage } from "../usage.js";
import { MessageAssembler } from "./message-assembler.js";
import type { ChatChunk } from "./wire.js";

export function readChatCompletion(completion: ChatChunk | null | undefined, attempt: ModelAttempt): ModelReply {
  if (completion) takeStock(completion, attempt);
  const choice = completion?.choices?.[0];
  if (!choice?.message) throw new ModelError("server", "The reply is not a chat completion. Check baseURL and api.");
  const assembler = new MessageAssembler();
  // These calls are whole, whatever their indexes and ids suggest.
  assembler.add({
    ...choice.message,
    tool_calls: choice.message.tool_calls?.map((call, index) => ({ ...call, index })),
  });
  return replyOf(assembler, choice.finish_reason ?? "stop", attempt);
}

export async function readChatStream(
  chunks: AsyncIterable<ChatChunk>,
  attempt: ModelAttempt,
  onDelta: ModelRequest["onDelta"],
): Promise<ModelReply> {
  const assembler = new MessageAssembler(onDelta);
  let label: string | undefined;
  for await (const chunk of chunks) {
    takeStock(chunk, attempt);
    const choice = chunk.choices?.[0];
    if (choice?.delta) assembler.add(choice.delta);
    label ||= choice?.finish_reason ?? undefined;
  }
  if (!label) throw new ModelError("network", "The stream ended before the reply was finished.");
  return replyOf(assembler, label, attempt);
}

/** Usage is cumulative, so it replaces what came before. Routers report errors under status 200. */
function takeStock({ usage, error, choices }: ChatChunk, attempt: ModelAttempt): void {
  attempt.usage =
    tokenUsage({
      input: usage?.prompt_tokens,
      output: usage?.completion_tokens,
      total: usage?.total_tokens,
      inputDetails: usage?.prompt_tokens_details,
      outputDetails: usage?.completion_tokens_details,
    }) ?? attempt.usage;
  const body = error ?? choices?.[0]?.error;
  if (body) throw serverError({ body });
}

function replyOf(assembler: MessageAssembler, label: string, { usage }: ModelAttempt): ModelReply {
  const message = assembler.message();
  const refusal = assembler.refusal || (label === "content_filter" ? "The content filter stopped the reply." : "");
  if (refusal) return { ...message, finish: "refusal", refusal, usage };
  const hasCalls = message.content.some((part) => part.type === "tool_call");
  return { ...message, finish: finishOf(label, hasCalls), usage };
}

function finishOf(label: string, hasCalls: boolean): FinishReason {
  if (/length|max_tokens/i.test(label)) return "length";
  if (/error|abort|insufficient_system_resource|malformed/i.test(label)) {
    throw new ModelError("server", `The server broke off the reply: ${label}.`);
  }
  // Some servers label a reply with calls "stop".
  return hasCalls ? "tool_calls" : "stop";
}
