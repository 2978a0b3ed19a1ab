import { type ModelCallInput, ModelError, type ModelReply } from "@nonoka/core";
import { SpanKind } from "@opentelemetry/api";
import { modelLabels, usageAttributes } from "./attributes.js";
import { replyContent, requestContent } from "./content.js";
import { endingOf } from "./failure.js";
import type { RunSpans } from "./run-spans.js";

/** One span for each attempt, so that retries and fallbacks show. */
export async function traceModelCall(
  run: RunSpans,
  { model, request, signal }: ModelCallInput,
  next: () => Promise<ModelReply>,
): Promise<ModelReply> {
  const { metrics, captureContent } = run.telemetry;
  const call = run.start({
    name: `chat ${request.model}`,
    kind: SpanKind.CLIENT,
    attributes: {
      "gen_ai.request.temperature": request.temperature,
      "gen_ai.request.max_tokens": request.maxTokens,
      "gen_ai.request.stream": request.onDelta && true,
      "gen_ai.output.type": request.output && "json",
    },
    timed: { histogram: metrics.modelDuration, labels: modelLabels(model) },
  });
  const withContent = captureContent && call.span.isRecording();
  if (withContent) call.span.setAttributes(requestContent(request));

  // The run does not wait for a provider that ignores its signal, and so neither does the span.
  const abandon = (): void => call.end(signal.aborted ? "stopped" : { type: "timeout" });
  request.signal.addEventListener("abort", abandon);
  try {
    const reply = await call.within(next);
    // Saying what is wrong with a malformed reply is the runtime's job.
    if (!Array.isArray(reply?.content)) call.end({ type: "unknown" });
    else {
      if (withContent) call.span.setAttributes(replyContent(reply));
      call.end("ok", { ...usageAttributes(reply.usage), "gen_ai.response.finish_reasons": [reply.finish] });
    }
    return reply;
  } catch (error) {
    call.end(endingOf(error, signal), usageAttributes(error instanceof ModelError ? error.usage : undefined));
    throw error;
  } finally {
    request.signal.removeEventListener("abort", abandon);
  }
}
