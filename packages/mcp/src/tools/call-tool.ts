import { NonokaError, OutcomeUnknownError, RefusedError, type RunContext, TransientError } from "@nonoka/core";
import { messageOf } from "@nonoka/core/internal";
import type { Diagnostics } from "../connection/diagnostics.js";
import { NotDelivered, Rejected } from "../connection/failures.js";
import type { WatchedConnection } from "../connection/watched-connection.js";
import { ErrorCode, type Progress } from "../sdk.js";
import { callResult } from "./call-result.js";

/** With these, a server says that it did not begin. */
const REFUSALS: readonly number[] = [ErrorCode.InvalidRequest, ErrorCode.MethodNotFound, ErrorCode.InvalidParams];

export interface ToolCall {
  tool: string;
  args: Record<string, unknown>;
  timeoutMs: number;
  ctx: RunContext;
}

/** Sends a call once. Whether to send it again is for the dispatcher, which goes by the kind of error. */
export async function callTool(
  connection: WatchedConnection,
  call: ToolCall,
  diagnostics: Diagnostics,
): Promise<unknown> {
  const { tool, args, timeoutMs, ctx } = call;
  const clean = (text: string): string => diagnostics.clean(text);
  const params = { name: tool, arguments: args, _meta: { "nonoka/idempotencyKey": ctx.idempotencyKey } };
  const onProgress = ({ progress, total, message }: Progress): void =>
    ctx.progress(clean(message ?? (total === undefined ? `${progress}` : `${progress} of ${total}`)), {
      progress,
      total,
    });
  try {
    const options = { timeoutMs, signal: ctx.signal, onProgress };
    const result = await connection.call({ method: "tools/call", params }, options);
    return callResult(diagnostics.withoutTokens(result), clean);
  } catch (error) {
    const reason = messageOf(error);
    if (error instanceof NotDelivered) {
      throw new TransientError(diagnostics.withOutput(`did not take the call: ${reason}`), {
        retryAfterMs: error.retryAfterMs,
      });
    }
    if (!(error instanceof Rejected) || isLoss(error))
      throw new OutcomeUnknownError(diagnostics.withOutput(`did not answer the call: ${reason}`));
    const message = diagnostics.sentence(`answered with error ${error.code}: ${reason}`);
    if (REFUSALS.includes(error.code)) throw new RefusedError(message);
    throw new NonokaError("tool_failed", message);
  }
}

/** A stream broke, here or behind a proxy that passes its SDK's errors on. Servers use the same codes for other failures. */
function isLoss({ code, message }: Rejected): boolean {
  return (
    (code === ErrorCode.RequestTimeout || code === ErrorCode.ConnectionClosed) &&
    /timed out|timeout|connection closed/i.test(message)
  );
}
