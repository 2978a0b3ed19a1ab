import { type FinishReason, ModelError, type ModelReply, type ModelRequest, type ToolChoice } from "@nonoka/core";
import { type ModelAttempt, serverError } from "@nonoka/core/provider";
import type { Payload } from "../payloads.js";
import { tokenUsage } from "../usage.js";
import { MessageAssembler } from "./message-assembler.js";
import type { ChatChunk, ChatDelta } from "./wire.js";

/** Reads a stream of chunks, or one whole completion. The fingerprint says which program the server is. */
export async function readChat(
  payloads: AsyncIterable<Payload>,
  attempt: ModelAttempt,
  { onDelta, toolChoice }: ModelRequest,
): Promise<{ reply: ModelReply; fingerprint?: string | undefined }> {
  const assembler = new MessageAssembler(onDelta);
  let label: string | undefined;
  let fingerprint: string | undefined;
  for await (const { value, isWhole } of payloads) {
    const chunk: ChatChunk = value;
    readUsageAndError(chunk, attempt, toolChoice);
    fingerprint ||= chunk.system_fingerprint ?? undefined;
    const choice = chunk.choices?.[0];
    label ||= choice?.finish_reason ?? undefined;
    if (isWhole) {
      assembler.add(wholeMessage(choice?.message));
      label ||= "stop";
    } else if (choice?.delta) assembler.add(choice.delta);
  }
  if (!label) throw new ModelError("network", "The stream ended before the reply was finished.");
  return { reply: replyOf(assembler, label, attempt), fingerprint };
}

function wholeMessage(message: ChatDelta | undefined): ChatDelta {
  if (!message) throw new ModelError("server", "The reply is not a chat completion. Check baseURL and api.");
  // These calls are whole, whatever their indexes and ids suggest.
  return { ...message, tool_calls: message.tool_calls?.map((call, index) => ({ ...call, index })) };
}

/** Usage is cumulative, so it replaces what came before. Routers report errors under status 200. */
function readUsageAndError({ usage, error, choices }: ChatChunk, attempt: ModelAttempt, toolChoice: ToolChoice): void {
  attempt.usage =
    tokenUsage({
      input: usage?.prompt_tokens,
      output: usage?.completion_tokens,
      total: usage?.total_tokens,
      inputDetails: usage?.prompt_tokens_details,
      outputDetails: usage?.completion_tokens_details,
      webSearches: usage?.server_tool_use?.web_search_requests,
    }) ?? attempt.usage;
  const body = error ?? choices?.[0]?.error;
  if (!body) return;
  const failure = serverError({ body });
  // If the request required a tool call and none came, the model slipped. If the request left the choice to the model,
  // the requirement came from some other setting, and a retry would not help.
  const isForeignDemand = toolChoice === "auto" && /^tool choice is required/i.test(failure.message);
  throw isForeignDemand ? new ModelError("invalid_request", failure.message) : failure;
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
