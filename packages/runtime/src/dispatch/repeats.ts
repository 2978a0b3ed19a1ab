import { isDeepStrictEqual } from "node:util";
import { redact } from "@nonoka/core";
import {
  argumentsOf,
  type Call,
  canonicalArguments,
  type Effect,
  effectsToGuard,
  excerpt,
} from "@nonoka/core/internal";
import type { Scope } from "../run/scope.js";
import type { Ticket } from "./ticket.js";
import { validateArguments } from "./validation.js";
import type { Wait } from "./wait.js";

const MAX_EFFECTS_LISTED = 30;
/** Only so many are also compared with their defaults filled in, which takes parsing each. */
const MAX_PARSED = 20;

/** A quick no for the usual case. A call that has been let go ahead once is not asked about again. */
export function mayRepeat({ journal }: Scope, call: Call): boolean {
  const isBelowAnother = call.parent !== undefined || call.path.length > 0;
  return call.attempts === 0 && call.repeats === undefined && (isBelowAnother || journal.session.unresolved.length > 0);
}

/** The wait for a call that asks again for something that may have been done. */
export async function findRepeat(scope: Scope, ticket: Ticket): Promise<Wait | undefined> {
  const { call, tool, text } = ticket;
  const { session } = scope.journal;
  const guarded = tool.execution.readOnly
    ? []
    : effectsToGuard(session, call).filter((effect) => effect.tool === call.tool);
  if (guarded.length === 0) return undefined;

  const asked = canonicalArguments(text);
  // Two calls must never share a key, so each earlier call can be taken over by only one.
  const taken = new Set(
    Object.values(session.calls).flatMap(({ repeats, key, result }) => (key && !result ? repeats : [])),
  );
  const alike = guarded.filter((effect) => effect.arguments === asked);
  const same =
    alike.find(({ callId }) => !taken.has(callId)) ?? alike[0] ?? (await findSameOnceParsed(scope, ticket, guarded));
  const earlier = same ?? guarded.find(({ proposed }) => proposed === asked);
  if (!earlier) return undefined;

  const key = same && !taken.has(same.callId) ? same.key : undefined;
  const how = key ? "" : ` It ran with ${inBrief(earlier)}, under the key ${earlier.key}.`;
  const outcome =
    earlier.isCertain && !earlier.below
      ? "It succeeded, but what it was part of did not."
      : "It did not succeed, but may have had effects.";
  const reason = [`The same call was made before. ${outcome}${how}`, ...describeEffects(earlier.below ?? [])].join(
    "\n",
  );
  return { call, tool, kind: "in_doubt", text, reason, repeats: earlier.callId, key };
}

export function describeEffects(effects: readonly Effect[]): string[] {
  if (effects.length === 0) return [];
  const earlier = effects.length - MAX_EFFECTS_LISTED;
  return [
    "It had already made these calls, which have side effects:",
    ...(earlier > 0 ? [`- ${earlier} earlier ones, and then:`] : []),
    ...effects
      .slice(-MAX_EFFECTS_LISTED)
      .map((effect) => `- ${effect.tool} ${inBrief(effect)}${effect.isCertain ? "" : " (may have happened)"}`),
  ];
}

async function findSameOnceParsed(
  { control }: Scope,
  { tool, args }: Ticket,
  guarded: readonly Effect[],
): Promise<Effect | undefined> {
  for (const effect of guarded.slice(-MAX_PARSED)) {
    const parsed = await control.until(validateArguments(tool, effect.arguments));
    if ("value" in parsed && isDeepStrictEqual(parsed.value, args)) return effect;
  }
  return undefined;
}

/** Redacted while it is still data: this text goes on into traces and logs. */
function inBrief(effect: Effect): string {
  return excerpt(JSON.stringify(redact(argumentsOf(effect))), 200);
}
