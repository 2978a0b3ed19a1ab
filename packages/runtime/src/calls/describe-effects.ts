import { redact } from "@nonoka/core";
import { argumentsOf, excerpt, type GuardCause, type GuardedEffect, MAX_EFFECTS_LISTED } from "@nonoka/core/internal";

const CAUSES: Record<GuardCause, string> = {
  uncertain: "before",
  caller_failed: "before, as part of a call that then failed",
  forked: "in the session that this one is a fork of",
  rewound: "before, in a part of the conversation that has since been dropped",
  code_changed: "before, by code that has since changed",
};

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
