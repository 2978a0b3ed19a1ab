import { type Content, NonokaError, redact } from "@nonoka/core";
import { argumentsOf, type Call, hasActed, isObject, resultOf, stepOf } from "@nonoka/core/internal";
import { ownershipOf, type Runner } from "@nonoka/runtime";
import { callsMatch, type ExpectedCall } from "../scorers/calls.js";
import { effectCounts } from "../scorers/effects.js";
import { readConversation, resultValueOf } from "../sessions/conversation.js";
import { withData } from "../sessions/media.js";
import type { EvalCase, ToolResult } from "./case.js";
import { nameOf } from "./fits.js";

export interface SessionCase {
  /** The name of the agent that the session was with. */
  agent: string;
  case: EvalCase<unknown, string>;
  /** What the case's two scorers ask for, as data that can be written to a file. */
  checks: { effects: Record<string, number>; calls: ExpectedCall[] };
}

/**
 * Makes a case of a stored conversation. The user says the same things, the tools give their recorded results, and the
 * agent must have the same effects. Credentials are redacted.
 *
 * @example
 * ```ts
 * import { caseFromSession } from "@nonoka/evals";
 * import type { Runner } from "@nonoka/runtime";
 *
 * export const regression = async (runner: Runner) => (await caseFromSession(runner, "ticket-4711")).case;
 * ```
 */
export async function caseFromSession(runner: Runner, sessionId: string): Promise<SessionCase> {
  const conversation = await readConversation(runner, sessionId);
  const session = await runner.getSession(sessionId, { messages: false });
  const said: Content[] = [];
  for (const content of conversation.userMessages)
    said.push(typeof content === "string" ? redact(content) : await withData(runner, sessionId, redact(content)));
  const [prompt, ...followUps] = said;
  if (!session || prompt === undefined)
    throw unusable(
      sessionId,
      "has no prompt. Only a conversation can be a case. Test a plan or a workflow with replay",
    );
  if (session.status !== "completed" && session.status !== "failed" && session.status !== "cancelled")
    throw unusable(
      sessionId,
      `is ${session.status}, so what its calls come to is not known yet. Finish it or cancel it`,
    );

  // A tool that gives its recorded result does not run, and so makes no calls of its own.
  const calls = conversation.outerCalls.filter((call) => call.subAgent === undefined);
  const tools: ToolResult[] = [];
  for (const call of calls) {
    const recorded = recordedResult(call);
    const media = resultOf(call)?.output.media;
    if (recorded) tools.push({ ...recorded, ...(media && { attachments: await withData(runner, sessionId, media) }) });
  }
  const checks = checksOf(calls.filter(hasActed));
  return {
    agent: session.agent,
    checks,
    case: {
      id: sessionId,
      prompt,
      ...(followUps.length > 0 && { followUps }),
      ...(session.answer !== undefined && { expected: redact(session.answer) }),
      ...(tools.length > 0 && { tools }),
      ...ownershipOf(session),
      scorers: [effectCounts(checks.effects), callsMatch(checks.calls, "superset")],
    },
  };
}

function recordedResult(call: Call): ToolResult | undefined {
  const result = resultOf(call);
  const args = askedFor(call);
  if (!result || result.tookMessage !== undefined || result.interrupted || !args) return undefined;
  const named = { tool: nameOfCall(call), args: withoutSecrets(args) };
  const text = redact(result.output.text);
  if (result.status === "rejected") return { ...named, rejected: / Reason: (.+)/s.exec(text)?.[1] ?? true };
  // Arguments that were refused would be refused again.
  if (call.attempts + call.waits === 0 || result.status === "not_run") return undefined;
  if (result.status === "ok" || hasActed(call)) return { ...named, result: redact(resultValueOf(result)) };
  return { ...named, error: text.replace(/^\S+ failed[^:\n]*: /, "") };
}

function checksOf(effects: readonly Call[]): SessionCase["checks"] {
  const counts = new Map<string, number>();
  for (const name of effects.map(nameOfCall)) counts.set(name, (counts.get(name) ?? 0) + 1);
  const calls = effects.map((call) => ({
    tool: nameOfCall(call),
    args: withoutProse(withoutSecrets(askedFor(call) ?? {})),
  }));
  return { effects: Object.fromEntries(counts), calls };
}

/** An approver's edit is not the agent's doing, and nobody makes it in a trial. */
function askedFor(call: Call): Record<string, unknown> | undefined {
  // A step is known by its key alone.
  if (call.tool === "w.step") return {};
  const args = argumentsOf({ arguments: call.edited ? call.proposed : call.arguments });
  return isObject(args) ? args : undefined;
}

function withoutSecrets(args: Record<string, unknown>): Record<string, unknown> {
  const isPlain = ([key, value]: [string, unknown]): boolean =>
    JSON.stringify(redact({ [key]: value })) === JSON.stringify({ [key]: value });
  return Object.fromEntries(Object.entries(args).filter(isPlain));
}

/** Ids and amounts must come out the same. A model never words a sentence the same way twice. */
function withoutProse(args: Record<string, unknown>): Record<string, unknown> {
  const isProse = (value: unknown): boolean => typeof value === "string" && /\s\S+\s|\P{ASCII}{10}/u.test(value);
  const keep = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(keep) : isObject(value) ? withoutProse(value) : value;
  const kept = Object.entries(args).filter(([, value]) => ![value].flat().some(isProse));
  return Object.fromEntries(kept.map(([key, value]) => [key, keep(value)]));
}

function nameOfCall(call: Call): string {
  return nameOf({ tool: call.tool, step: stepOf(call) });
}

function unusable(sessionId: string, fault: string): NonokaError {
  return new NonokaError("invalid_argument", `Session "${sessionId}" ${fault}.`);
}
