import type { CallResult, Receipt, ToolOutput, ToolResponse } from "@nonoka/core";
import { findReceiptFault, isReceipt, isToolResponse, messageOf, shortenResult } from "@nonoka/core/internal";
import { encodeOutput } from "./encoding.js";

/** The most of one result that the journal keeps, text and media together. */
const MAX_RESULT_CHARACTERS = 32 * 1024 * 1024;

/** Turns what a tool, its `recover` or a host gave into a result. Never throws: the effect has happened. */
export function toCallResult(callId: string, given: unknown): CallResult {
  const result: CallResult = { status: "ok", output: { text: "" } };
  const notes: string[] = [];
  try {
    const value = isReceipt(given) ? applyReceipt(given, result, notes) : given;
    if (isToolResponse(value)) {
      result.guidance = guidanceOf(callId, value);
      if (value.protected) result.protected = true;
      result.output = encodeOutput(value.data, value.attachments);
    } else {
      result.output = encodeOutput(value);
    }
    result.output = withinLimit(callId, result.output, notes);
  } catch (error) {
    result.output = { text: `The tool ran, but its result could not be encoded: ${messageOf(error)}` };
  }
  if (notes.length > 0) result.notes = notes;
  return result;
}

function applyReceipt(receipt: Receipt, result: CallResult, notes: string[]): unknown {
  const { exitCode, truncated, workspace, failed } = receipt;
  const fault = findReceiptFault(receipt);
  if (failed) result.status = "error";
  if (fault) {
    notes.push(`[The tool's receipt was ignored: ${fault}.]`);
    return receipt.result;
  }
  result.receipt = JSON.parse(JSON.stringify({ exitCode, truncated, workspace }));
  if (exitCode !== undefined) notes.push(`[Exit code ${exitCode}.]`);
  if (truncated) notes.push("[The result was cut short by whatever ran the tool.]");
  return receipt.result;
}

function guidanceOf(callId: string, { hasMore, nextCursor, suggestedNextStep }: ToolResponse): string | undefined {
  // Quoted, since it is a tool's text inside a message that the model takes for the user's.
  const sentences = [
    hasMore && "There is more.",
    nextCursor !== undefined && `The next cursor is ${JSON.stringify(nextCursor)}.`,
    suggestedNextStep && `It suggests: ${JSON.stringify(suggestedNextStep)}`,
  ].filter(Boolean);
  return sentences.length > 0 ? `About the result of call ${callId}: ${sentences.join(" ")}` : undefined;
}

function withinLimit(callId: string, output: ToolOutput, notes: string[]): ToolOutput {
  const mediaSize = output.media?.reduce((sum, part) => sum + (part.data?.length ?? 0), 0) ?? 0;
  if (output.text.length + mediaSize <= MAX_RESULT_CHARACTERS) return output;
  notes.push(
    `[The result was over the limit of 32 MB. ${mediaSize > 0 ? "Its images and files were" : "Its middle was"} not kept.]`,
  );
  if (output.text.length <= MAX_RESULT_CHARACTERS) return { text: output.text, json: output.json };
  return { text: shortenResult(output.text, MAX_RESULT_CHARACTERS, callId) };
}
