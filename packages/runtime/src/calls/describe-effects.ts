import { redact } from "@nonoka/core";
import {
  argumentsOf,
  type Call,
  excerpt,
  type GuardCause,
  type GuardedEffect,
  MAX_EFFECTS_LISTED,
} from "@nonoka/core/internal";

const CAUSES: Record<GuardCause, string> = {
  uncertain: "before",
  caller_failed: "before, as part of a call that then failed",
  forked: "in the session that this one is a fork of",
  rewound: "before, in a part of the conversation that has since been dropped",
  code_changed: "before, by code that has since changed",
};

/** For whoever gets the pause: how to answer it, and how to be spared the next. */
export function waysOut({ origin }: Call): string {
  const report = origin.type === "model" ? ', or leaves it to the model with onInDoubt: "report"' : "";
  return (
    `Answer "result" to take it as done, or "retry" to run it. There is no such pause if the tool has a recover that ` +
    `knows, or is idempotent${report}. A tool that knows that it failed should throw RefusedError, or return its failure.`
  );
}

export function describeEffects(effects: readonly GuardedEffect[]): string[] {
  if (effects.length === 0) return [];
  const earlier = effects.length - MAX_EFFECTS_LISTED;
  return [
    "It had already made these calls, which have side effects:",
    ...(earlier > 0 ? [`- ${earlier} earlier ones, and then:`] : []),
    ...effects
      .slice(-MAX_EFFECTS_LISTED)
      .map((each) => `- ${each.tool} ${inBrief(each)}${each.effect === "done" ? "" : " (may have happened)"}`),
  ];
}

export function describeRepeat(earlier: GuardedEffect, sharesKey: boolean): string {
  const outcome = earlier.effect === "done" ? "It took effect." : "It may have taken effect.";
  const how = sharesKey ? "" : ` It ran with ${inBrief(earlier)}, under the key ${earlier.key}.`;
  const summary = `${sharesKey ? "The same call" : "Such a call"} was made ${CAUSES[earlier.cause]}. ${outcome}${how}`;
  return [summary, ...describeEffects(earlier.below ?? [])].join("\n");
}

/** Redacted while it is still data: this text goes on into traces and logs. */
export function inBrief(call: { arguments: string }): string {
  return excerpt(JSON.stringify(redact(argumentsOf(call))), 200);
}
