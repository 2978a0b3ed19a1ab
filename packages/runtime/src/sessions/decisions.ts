import {
  type Agent,
  type Capability,
  type Decided,
  type Decision,
  DecisionConflictError,
  NonokaError,
  type PendingCall,
  type PendingKind,
} from "@nonoka/core";
import {
  argumentsText,
  type Call,
  type CheckedDecision,
  canonicalJson,
  excerpt,
  findDecisionFault,
  findReceiptFault,
  isOpen,
  isReceipt,
  own,
  pendingCallOf,
  type Session,
  sameArguments,
  waitingForAnswers,
  waitOf,
} from "@nonoka/core/internal";
import { completeText } from "../calls/completed-values.js";
import { decodeOutput } from "../calls/encoding.js";
import { charactersWithin } from "../calls/finish.js";
import { toCallResult } from "../calls/results.js";
import { validateArguments, validateReplacement } from "../calls/validation.js";
import { digest } from "../journal/digest.js";
import { isSameDecision } from "../journal/news.js";
import type { ToolFinder } from "./catch-up.js";
import { locateTool } from "./locate-tool.js";

export type MayAnswer = (call: PendingCall, decision: Decision) => boolean;

const ANSWERS: Record<PendingKind, readonly Decision["type"][]> = {
  approval: ["approve", "reject"],
  external: ["result", "reject"],
  in_doubt: ["result", "retry", "reject"],
};

interface Answers {
  decisions?: Readonly<Record<string, Decision>> | undefined;
  by: string | undefined;
  mayAnswer?: MayAnswer | undefined;
}

/** Throws at the first bad decision, so that none is applied. Repeats are left out, and `repeatedRun` is theirs. */
export async function checkDecisions(
  agent: Agent,
  session: Session,
  now: number,
  { decisions = {}, by, mayAnswer }: Answers,
): Promise<{ decisions: CheckedDecision[]; repeatedRun: number | undefined }> {
  const waiting = new Map(waitingForAnswers(session).map((each) => [each.wait.id, each]));
  const checked: CheckedDecision[] = [];
  let repeatedRun: number | undefined;
  const given = Object.entries(decisions);
  for (const [pendingId, decision] of given) {
    const which = whichOf(given, pendingId);
    const fault = findDecisionFault(decision);
    if (fault) throw invalid(which, fault);
    const earlier = own(session.decisions, pendingId);
    const { call, wait } = waiting.get(pendingId) ?? {};
    if (earlier && !isSameDecision(session, { pendingId, digest: digestOf(decision), by }))
      throw new DecisionConflictError(decidedOf(pendingId, earlier));
    // However late the worker is that would have closed it.
    if (!earlier && wait?.until !== undefined && wait.until <= now)
      throw new DecisionConflictError({ pendingId, decision: "expire", at: wait.until });
    if (call && wait && mayAnswer) assertMayAnswer(pendingCallOf(session, call, wait), decision, mayAnswer);
    if (earlier) repeatedRun = earlier.run;
    else if (call) checked.push({ ...(await checkDecision(agent, session, call, pendingId, decision, which)), by });
    else {
      const message = `Session "${session.id}" is not waiting for "${excerpt(pendingId, 100)}". Pending: ${[...waiting.keys()].slice(0, 20).join(", ") || "nothing"}.`;
      throw new NonokaError("unknown_pending", message);
    }
  }
  return { decisions: checked, repeatedRun };
}

export function decidedOf(pendingId: string, past: Session["decisions"][string]): Decided {
  const { decision, by, at, arguments: edited } = past;
  return { pendingId, decision, by, at, args: edited && JSON.parse(edited) };
}

/**
 * An expiry is not final while the inbox holds decisions, since one may have been made in time. The lease's holder takes
 * them in and checks again. Anyone else waits and retries.
 */
export function isExpiry(error: unknown): boolean {
  return error instanceof DecisionConflictError && error.decided.decision === "expire";
}

async function checkDecision(
  root: Agent,
  session: Session,
  call: Call,
  pendingId: string,
  decision: Decision,
  which: string,
): Promise<CheckedDecision> {
  const kind = waitOf(call)?.kind as PendingKind;
  if (!ANSWERS[kind].includes(decision.type))
    throw invalid(which, `cannot be "${decision.type}". Answers to ${kind}: ${ANSWERS[kind].join(", ")}`);
  const { agent = root, tool } = locateTool(root, session, call) ?? {};
  const checked = { callId: call.id, tool: call.tool, pendingId, decision: decision.type, digest: digestOf(decision) };

  if (decision.type === "reject") return { ...checked, reason: decision.reason };
  if (decision.type === "result") {
    assertAttested(call, which, decision.result);
    const result = toCallResult(call.id, decision.result);
    if (!result.protected) result.shown = charactersWithin(result.output.text, agent.maxToolResultBytes);
    return { ...checked, result };
  }
  if (decision.type === "retry" || decision.args === undefined) return checked;
  const text = await completeEdit(tool, argumentsText(decision.args), which);
  return sameArguments(call.arguments, text) ? checked : { ...checked, arguments: text };
}

/** For the edits of calls whose tools only their code knows. Their records are already staged, so they stay as written. */
export async function checkEdits(
  session: Session,
  checked: readonly CheckedDecision[],
  toolOf: ToolFinder,
): Promise<void> {
  for (const { callId, pendingId, arguments: text } of checked) {
    const call = session.calls[callId];
    if (text !== undefined && call && isOpen(call)) await completeEdit(toolOf(call), text, whichOf(checked, pendingId));
  }
}

/** Writes the schema's defaults in, as for a proposal, so that the decision records the values that run. */
async function completeEdit(tool: Capability | undefined, text: string, which: string): Promise<string> {
  if (!tool) return text;
  const parsed = await validateReplacement(tool, text, "person");
  if ("fault" in parsed) throw invalid(which, `has arguments that ${tool.name} does not accept: ${parsed.fault}`);
  return (await completeText(text, parsed.value, (each) => validateArguments(tool, each))).text;
}

function assertMayAnswer(call: PendingCall, decision: Decision, mayAnswer: MayAnswer): void {
  if (mayAnswer(call, decision) === true) return;
  const who = call.by === undefined ? "the staff" : `"${call.by}"`;
  throw new NonokaError("forbidden", `This caller may not answer "${call.id}". It is for ${who} to answer.`);
}

function assertAttested(call: Call, which: string, result: unknown): void {
  const given = isReceipt(result) ? result : undefined;
  const needsProof = waitOf(call)?.kind === "external" && call.execution?.mutatesWorkspace && !given?.workspace;
  const fault = needsProof
    ? `${call.tool} changes the workspace, so it needs receipt({ result, workspace: { root, beforeDigest, afterDigest, created, modified, deleted } })`
    : given && findReceiptFault(given);
  if (fault) throw new NonokaError("invalid_receipt", `The result${which} was refused: ${fault}.`);
}

/** Of what the decision does: a rejection with another reason, or a result with its keys in another order, is a repeat. */
function digestOf(decision: Decision): string {
  if (decision.type === "result") {
    const { status, output, receipt } = toCallResult("", decision.result);
    return digest(canonicalJson([status, decodeOutput(output), receipt]));
  }
  return digest(canonicalJson([decision.type, decision.type === "approve" ? decision.args : undefined]));
}

/** An error names its call only where the request answers several. */
function whichOf(all: readonly unknown[], pendingId: string): string {
  return all.length > 1 ? ` for "${excerpt(pendingId, 100)}"` : "";
}

function invalid(which: string, fault: string): NonokaError {
  return new NonokaError("invalid_decision", `The decision${which} ${fault}.`);
}
