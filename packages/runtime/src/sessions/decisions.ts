import {
  type Agent,
  type Capability,
  type Decision,
  NonokaError,
  type PendingCall,
  type PendingKind,
} from "@nonoka/core";
import {
  argumentsText,
  type Call,
  canonicalJson,
  excerpt,
  findDecisionFault,
  findReceiptFault,
  hasBegun,
  isOpen,
  isReceipt,
  OWNER,
  own,
  pendingCallOf,
  type Session,
  sameArguments,
  waitingForAnswers,
  waitOf,
} from "@nonoka/core/internal";
import { EXPIRED } from "../calls/due-waits.js";
import { decodeOutput } from "../calls/encoding.js";
import { type Ending, errorResult, knownEffect, pathOf, stageFinish, unansweredEffect } from "../calls/finish.js";
import { toCallResult } from "../calls/results.js";
import { validateReplacement } from "../calls/validation.js";
import { digest } from "../journal/digest.js";
import type { Journal } from "../journal/writer.js";
import type { ToolFinder } from "./catch-up.js";
import { locateTool } from "./locate-tool.js";

/** A decision that has been checked against its call. */
export interface CheckedDecision {
  call: Call;
  agent: Agent;
  pendingId: string;
  decision: Decision["type"];
  digest: string;
  arguments?: string | undefined;
  /** Present if the decision finishes the call. */
  ending?: Ending | undefined;
}

export type MayAnswer = (call: PendingCall, decision: Decision) => boolean;

const ANSWERS: Record<PendingKind, readonly Decision["type"][]> = {
  approval: ["approve", "reject"],
  external: ["result", "reject"],
  in_doubt: ["result", "retry", "reject"],
};

/** Throws at the first bad decision, so that none is applied. Repeats are left out, and `repeatedRun` is theirs. */
export async function checkDecisions(
  agent: Agent,
  session: Session,
  now: number,
  {
    decisions = {},
    mayAnswer,
  }: { decisions?: Readonly<Record<string, Decision>> | undefined; mayAnswer?: MayAnswer | undefined },
): Promise<{ decisions: CheckedDecision[]; repeatedRun: number | undefined }> {
  const waiting = new Map(waitingForAnswers(session).map((each) => [each.wait.id, each]));
  const checked: CheckedDecision[] = [];
  let repeatedRun: number | undefined;
  for (const [pendingId, decision] of Object.entries(decisions)) {
    const fault = findDecisionFault(decision);
    if (fault) throw invalid(pendingId, fault);
    const earlier = own(session.decisions, pendingId);
    const { call, wait } = waiting.get(pendingId) ?? {};
    // However late the worker is that would have closed it.
    if (earlier?.digest === EXPIRED || (wait?.until ?? Infinity) <= now)
      throw new NonokaError(
        "decision_conflict",
        `"${pendingId}" in session "${session.id}" has expired, and can no longer be answered.`,
      );
    if (earlier && earlier.digest !== digestOf(decision)) {
      throw new NonokaError(
        "decision_conflict",
        `"${pendingId}" in session "${session.id}" has already been decided otherwise. The first decision stands.`,
      );
    }
    if (call && wait && mayAnswer) assertMayAnswer(pendingCallOf(session, call, wait), decision, mayAnswer);
    if (earlier) repeatedRun = earlier.run;
    else if (call) checked.push(await checkDecision(agent, session, call, pendingId, decision));
    else {
      const message = `Session "${session.id}" is not waiting for "${excerpt(pendingId, 100)}". Pending: ${[...waiting.keys()].slice(0, 20).join(", ") || "nothing"}.`;
      throw new NonokaError("unknown_pending", message);
    }
  }
  return { decisions: checked, repeatedRun };
}

/** Returns the calls that the decisions finished. */
export function stageDecisions(journal: Journal, checked: readonly CheckedDecision[], by: string | undefined): Call[] {
  for (const { call, agent, ending, ...decided } of checked) {
    // An earlier one may have finished a call above this one, which closed it.
    if (!isOpen(call)) continue;
    journal.stage({ type: "tool_decided", path: pathOf(call), callId: call.id, tool: call.tool, ...decided, by });
    if (ending) stageFinish(journal, ending, agent);
  }
  return checked.flatMap(({ ending }) => ending?.call ?? []);
}

async function checkDecision(
  root: Agent,
  session: Session,
  call: Call,
  pendingId: string,
  decision: Decision,
): Promise<CheckedDecision> {
  const kind = waitOf(call)?.kind as PendingKind;
  if (!ANSWERS[kind].includes(decision.type))
    throw invalid(pendingId, `cannot be "${decision.type}". Answers to ${kind}: ${ANSWERS[kind].join(", ")}`);
  const { agent = root, tool } = locateTool(root, session, call) ?? {};
  const checked: CheckedDecision = { call, agent, pendingId, decision: decision.type, digest: digestOf(decision) };

  if (decision.type === "reject") checked.ending = rejection(session, call, kind, decision.reason);
  if (decision.type === "result") {
    assertAttested(call, pendingId, decision.result);
    // For a repeat that has taken nothing over, what happened is the earlier call, under that call's key.
    const hasNotRun = kind === "in_doubt" && call.repeats && call.effect === "none";
    const effect = call.execution?.readOnly || hasNotRun ? "none" : "done";
    checked.ending = { call, result: toCallResult(call.id, decision.result), facts: { effect } };
  }
  if (decision.type === "approve" && decision.args !== undefined) {
    const text = argumentsText(decision.args);
    await assertEditFits(tool, pendingId, text);
    if (!sameArguments(call.arguments, text)) checked.arguments = text;
  }
  return checked;
}

/** For the edits of calls whose tools only their code knows. */
export async function checkEdits(checked: readonly CheckedDecision[], toolOf: ToolFinder): Promise<void> {
  for (const { call, pendingId, arguments: text } of checked)
    if (text !== undefined && isOpen(call)) await assertEditFits(toolOf(call), pendingId, text);
}

async function assertEditFits(tool: Capability | undefined, pendingId: string, text: string): Promise<void> {
  const parsed = tool && (await validateReplacement(tool, text, "person"));
  if (parsed && "fault" in parsed)
    throw invalid(pendingId, `has arguments that ${tool.name} does not accept: ${parsed.fault}`);
}

function assertMayAnswer(call: PendingCall, decision: Decision, mayAnswer: MayAnswer): void {
  if (mayAnswer(call, decision) === true) return;
  const who = call.by === undefined ? "the staff" : `"${call.by}"`;
  throw new NonokaError("forbidden", `This caller may not answer "${call.id}". It is for ${who} to answer.`);
}

function rejection(session: Session, call: Call, kind: PendingKind, reason: string | undefined): Ending {
  const why = reason ? ` Reason: ${reason}` : "";
  if (kind === "in_doubt" && hasBegun(session, call)) {
    const text = `Its outcome is unknown, and a reviewer chose not to try it again.${why}`;
    return { call, result: errorResult("unknown", text), facts: knownEffect(call) };
  }
  const who = kind === "external" ? "The host" : waitOf(call)?.by === OWNER ? "The user" : "A reviewer";
  const text = `${who} rejected this call, so it did not run.${why}`;
  return { call, result: errorResult("rejected", text), facts: unansweredEffect(call) };
}

function assertAttested(call: Call, pendingId: string, result: unknown): void {
  const given = isReceipt(result) ? result : undefined;
  const needsProof = waitOf(call)?.kind === "external" && call.execution?.mutatesWorkspace && !given?.workspace;
  const fault = needsProof
    ? `${call.tool} changes the workspace, so it needs receipt({ result, workspace: { root, beforeDigest, afterDigest, created, modified, deleted } })`
    : given && findReceiptFault(given);
  if (fault) throw new NonokaError("invalid_receipt", `The result for "${pendingId}" was refused: ${fault}.`);
}

/** Of what the decision does: a rejection with another reason, or a result with its keys in another order, is a repeat. */
function digestOf(decision: Decision): string {
  if (decision.type === "result") {
    const { status, output, receipt } = toCallResult("", decision.result);
    return digest(canonicalJson([status, decodeOutput(output), receipt]));
  }
  return digest(canonicalJson([decision.type, decision.type === "approve" ? decision.args : undefined]));
}

function invalid(pendingId: string, fault: string): NonokaError {
  return new NonokaError("invalid_decision", `The decision for "${excerpt(pendingId, 100)}" ${fault}.`);
}
