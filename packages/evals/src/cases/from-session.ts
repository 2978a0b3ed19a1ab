import { type Content, type ContentPart, NonokaError, redact } from "@nonoka/core";
import { argumentsOf, type Call, hasActed, isObject, resultOf, stepOf } from "@nonoka/core/internal";
import { ownershipOf, type Runner } from "@nonoka/runtime";
import { callsMatch, type ExpectedCall } from "../scorers/calls.js";
import { effectCounts } from "../scorers/effects.js";
import { readConversation, resultValueOf } from "../sessions/conversation.js";
import { withData } from "../sessions/media.js";
import { leftOut, withoutProse, withoutSecrets } from "./arguments.js";
import type { EvalCase, ToolResult } from "./case.js";
import { nameOf } from "./fits.js";

export interface SessionCase {
  /** The name of the agent that the session was with. */
  agent: string;
  case: EvalCase<unknown, string>;
  /** What the case's two scorers ask for, as data that can be written to a file. */
  checks: { effects: Record<string, number>; calls: ExpectedCall[] };
  /** The arguments that they do not compare, because those are prose or look like credentials. */
  unchecked: string[];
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
  for (const turn of conversation.turns) said.push(await messageOf(runner, sessionId, turn));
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
  if (conversation.hasWaitedForEvent)
    throw unusable(
      sessionId,
      "has a workflow that waited for an event, and a case cannot send one. Test it with replay",
    );

  // A tool that gives its recorded result does not run, and so makes no calls of its own.
  const calls = conversation.outerCalls.filter((call) => call.subAgent === undefined);
  const tools: ToolResult[] = [];
  for (const call of calls) {
    const recorded = recordedResult(call);
    const media = resultOf(call)?.output.media;
    if (recorded) tools.push({ ...recorded, ...(media && { attachments: await withData(runner, sessionId, media) }) });
  }
  const { checks, unchecked } = checksOf(calls);
  return {
    agent: session.agent,
    checks,
    unchecked,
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
  // Another wording must not turn a refusal into a success.
  const loosely = { ...named, args: withoutProse(named.args) };
  if (result.status === "rejected") return { ...loosely, rejected: / Reason: (.+)/s.exec(text)?.[1] ?? true };
  // Arguments that were refused would be refused again.
  if (call.attempts + call.waits === 0 || result.status === "not_run") return undefined;
  if (result.status === "ok" || hasActed(call)) return { ...named, result: redact(resultValueOf(result)) };
  return { ...loosely, error: text.replace(/^\S+ failed[^:\n]*: /, "") };
}

/** A session with no side effect is held to its lookups, or an agent that did nothing at all would pass. */
function checksOf(calls: readonly Call[]): Pick<SessionCase, "checks" | "unchecked"> {
  const acted = calls.filter(hasActed);
  const counts = new Map<string, number>();
  for (const name of acted.map(nameOfCall)) counts.set(name, (counts.get(name) ?? 0) + 1);
  const unchecked = new Set<string>();
  const made = acted.map((call) => {
    const [tool, asked] = [nameOfCall(call), askedFor(call) ?? {}];
    const args = withoutProse(withoutSecrets(asked));
    for (const path of leftOut(asked, args, tool)) unchecked.add(path);
    return { tool, args };
  });
  const others = [...new Set(calls.filter((call) => call.attempts + call.waits > 0).map(nameOfCall))];
  const expected = made.length > 0 ? made : others.map((tool) => ({ tool }));
  return { checks: { effects: Object.fromEntries(counts), calls: expected }, unchecked: [...unchecked] };
}

/** Messages that came together, or while the agent worked, become one. */
async function messageOf(runner: Runner, sessionId: string, turn: readonly Content[]): Promise<Content> {
  if (turn.every((content) => typeof content === "string")) return redact(turn.join("\n\n"));
  const parts = turn.flatMap((content): readonly ContentPart[] =>
    typeof content === "string" ? [{ type: "text", text: content }] : content,
  );
  return withData(runner, sessionId, redact(parts));
}

/** An approver's edit is not the agent's doing, and nobody makes it in a trial. */
function askedFor(call: Call): Record<string, unknown> | undefined {
  // A step is known by its key alone.
  if (call.tool === "w.step") return {};
  const args = argumentsOf({ arguments: call.edited ? call.proposed : call.arguments });
  return isObject(args) ? args : undefined;
}

function nameOfCall(call: Call): string {
  return nameOf({ tool: call.tool, step: stepOf(call) });
}

function unusable(sessionId: string, fault: string): NonokaError {
  return new NonokaError("invalid_argument", `Session "${sessionId}" ${fault}.`);
}
