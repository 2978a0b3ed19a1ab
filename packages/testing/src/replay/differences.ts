import type { TerminationReason } from "@nonoka/core";
import { type Briefing, type Call, canonicalArguments, canonicalJson, resultOf, stepOf } from "@nonoka/core/internal";
import type { RecordedApproval, RecordedCall, RecordedRun } from "./recording.js";
import { END_OF_RECORDING } from "./stand-in.js";

export interface Difference {
  /** The position in the stored journal. */
  seq: number;
  where: string;
  what: string;
  recorded: string;
  now: string;
}

/** Endings that come from the agent's own logic. Any other, such as an outage or a cancel, just ends the recording. */
const OWN_ENDINGS: readonly (TerminationReason | undefined)[] = [
  undefined,
  "loop_detected",
  "extension_rejected",
  "completion_contract_unmet",
  "reflection_exhausted",
  "invalid_output",
  "step_failed",
];

/** What a workflow records that its code does not ask for, or may stop asking for. */
const BOOKKEEPING = ["w.map", "w.patched", "w.fail"];
const UNDO = "#undo/";

/** Every way in which a run that was played again parts from its recording. */
export function differences(then: RecordedRun, now: RecordedRun | undefined, where: string): Difference[] {
  const found: Difference[] = [];
  const compare = (seq: number, place: string, what: string, recorded: string, today: string): void => {
    if (recorded !== today) found.push({ seq, where: place, what, recorded, now: today });
  };

  for (const [index, { reply, agent, briefing, feedback }] of then.turns.entries()) {
    const place = `${where}, turn ${index + 1}${agent === then.start.agent ? "" : `, by ${agent}`}`;
    const turn = now?.turns[index];
    if (!turn) {
      compare(reply.seq, place, "what happens", "The model is asked.", endingOf(now));
      break;
    }
    if (agent !== then.start.agent || turn.agent !== now?.start.agent)
      compare(reply.seq, place, "the agent that speaks", agent, turn.agent);
    const [before, after] = [briefingParts(briefing), briefingParts(turn.briefing)];
    for (const part of new Set([...before.keys(), ...after.keys()]))
      compare(reply.seq, place, part, before.get(part) ?? "(none)", after.get(part) ?? "(none)");
    compare(
      reply.seq,
      place,
      "the feedback to the model",
      feedback.join("\n") || "(none)",
      turn.feedback.join("\n") || "(none)",
    );
  }

  const isWorkflow = then.start.paradigm === "workflow";
  for (const [name, recorded] of then.calls) {
    const { call, child } = recorded;
    if (BOOKKEEPING.includes(call.tool)) continue;
    const other = now?.calls.get(name);
    const place = `${where}, ${name} (${call.tool})`;
    const fate = fateOf(recorded);
    // Half a step on, since a call comes after the reply that it is in.
    const seq = call.seq + 0.5;
    const instead = isWorkflow && !other && !now?.end ? "The code does not come to it." : endingOf(now);
    if (isWorkflow) compare(seq, place, "the step", requestOf(call), other ? requestOf(other.call) : instead);
    if (fate) compare(seq, place, "what becomes of the call", fate, (other && fateOf(other)) ?? instead);
    if (fate && resultOf(call)?.expired && other && !resultOf(other.call)?.expired)
      compare(seq, place, "what becomes of the call", "It expires.", "It never expires.");
    if (child && other?.child) found.push(...differences(child, other.child, place));
  }

  // Calls that a model asked for are the same in both, so any other is an extension's or a workflow's.
  for (const [name, { call }] of now?.calls ?? []) {
    if (!now || then.calls.has(name) || now.start.plan) continue;
    const seq = isWorkflow ? placeOfNewStep(then, now, name, call) : then.end && then.end.seq - 0.5;
    if (seq !== undefined)
      compare(seq, `${where}, ${name} (${call.tool})`, "what becomes of the call", "It is not made.", "It is made.");
  }

  const { end } = then;
  if (end && hasOwnEnding(then)) compare(end.seq, where, "how the run ends", endingOf(then), endingOf(now));
  // An unfinished workflow that has come to rest would end at its next resume.
  if (isWorkflow && !end && now?.end && isAtRest(then))
    compare(then.settledAt, where, "how the run ends", endingOf(then), endingOf(now));
  return found;
}

function hasOwnEnding({ start, end }: RecordedRun): boolean {
  const reason = end?.termination?.reason;
  // A workflow has no model, so its `error` is what its body threw.
  return end !== undefined && (OWN_ENDINGS.includes(reason) || (start.paradigm === "workflow" && reason === "error"));
}

/** It has a step that is still open, and has seen to all its results. */
function isAtRest({ rounds, settledAt }: RecordedRun): boolean {
  const states = (rounds.at(-1)?.steps ?? []).map(({ call }) => call.state);
  const isSeenTo = states.every((state) => state.status !== "finished" || state.seq <= settledAt);
  return isSeenTo && states.some(({ status }) => status !== "finished");
}

/** Undefined if the recording stops too early to say that the step was not made. */
function placeOfNewStep(then: RecordedRun, now: RecordedRun, name: string, call: Call): number | undefined {
  const hasEnded = hasOwnEnding(then);
  if (hasEnded && stepOf(call)?.startsWith(UNDO)) return (then.end?.seq ?? 0) - 0.5;
  const position = then.unrecorded.get(name);
  // The items of a map that lost a race need not all have begun.
  if (position === undefined || (call.tool === "w.map" && now.end)) return undefined;
  const isKnown = call.tool === "w.map" ? isAtRest(then) : position <= then.settledAt;
  return hasEnded || isKnown ? position + 0.75 : undefined;
}

function requestOf({ tool, proposed }: Call): string {
  return `${tool} ${canonicalArguments(proposed)}`;
}

function briefingParts(briefing: Briefing | undefined): Map<string, string> {
  const { system = "", tools = [], output, settings } = briefing ?? {};
  const parts = new Map([
    ["the system prompt", typeof system === "string" ? system : `(made from deps, with the digest ${system.digest})`],
  ]);
  for (const { name, description, inputSchema } of tools) {
    parts.set(`the description of tool ${name}`, description);
    parts.set(`the parameters of tool ${name}`, JSON.stringify(JSON.parse(canonicalJson(inputSchema)), null, 1));
  }
  parts.set("the model and its settings", JSON.stringify(settings) ?? "");
  if (output) parts.set("the output schema", JSON.stringify(output, null, 1));
  return parts;
}

/** Undefined for a call that the run never got to. */
function fateOf({ shown, approvals, ran, call }: RecordedCall): string | undefined {
  const result = resultOf(call);
  if (shown) return `It needs approval${approversOf(approvals)} for ${canonicalArguments(shown)}.`;
  if (ran) return `It runs with ${canonicalArguments(call.arguments)}.`;
  if (result?.status === "rejected") return "It is denied.";
  return result?.status === "error" ? "It is refused, for its tool or its arguments." : undefined;
}

function approversOf(approvals: readonly RecordedApproval[]): string {
  if (approvals.every(({ by }) => by === undefined)) return "";
  return ` by ${approvals.map(({ by }) => (by === undefined ? "the staff" : `"${by}"`)).join(", then ")}`;
}

function endingOf(run: RecordedRun | undefined): string {
  if (!run?.end) return "The run waits.";
  const { termination } = run.end;
  if (!termination)
    return run.start.plan ? "The run completes." : `The run completes with: ${run.end.output?.text ?? run.answer}`;
  if (termination.message === END_OF_RECORDING) return [END_OF_RECORDING, ...run.feedback].join(" ");
  const { reason, message } = termination;
  // The further lines of a workflow's message quote the undos that failed, which are compared as calls.
  const said = run.start.paradigm === "workflow" ? message.split("\n", 1)[0] : message;
  return `The run ends with ${reason}.${reason === "error" || reason === "invalid_workflow" ? ` ${said}` : ""}`;
}
