import { CallFailedError, type CallResult, SafetyError } from "@nonoka/core";
import { type Call, resultOf, stepOf } from "@nonoka/core/internal";
import { decodeOutput } from "../calls/encoding.js";
import { Stop } from "../control/stop.js";
import { hasStoredMedia, withOutputData } from "../journal/stored-media.js";
import type { RunScope } from "../observe/scope.js";

/** A finished call's result, with the data of its images and files. Throws only a `Stop`. */
export function loadResult({ env, info }: RunScope, call: Call): CallResult | Promise<CallResult> {
  const result = resultOf(call) as CallResult;
  if (!hasStoredMedia(result.output)) return result;
  return withOutputData(env.reads, info.sessionId, [result.output]).then(
    ([output = result.output]) => ({ ...result, output }),
    (error) => Promise.reject(Stop.from(error)),
  );
}

/** What the code that made the call is given. Throws unless the call has succeeded. */
export function unwrap(call: Call, { status, output, failure, expired, notes = [] }: CallResult): unknown {
  if (status === "ok") return decodeOutput(output);
  if (failure?.reason === "safety") throw new SafetyError(failure.message);
  const facts = { status, effect: call.effect, expired, step: stepOf(call) };
  throw new CallFailedError([output.text, ...notes].join("\n"), facts);
}
