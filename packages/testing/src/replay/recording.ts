import { type JournalRecord, textOf } from "@nonoka/core";
import { type Briefing, toolCallsOf } from "@nonoka/core/internal";

/** A journal sorted by thread, turn and call, so that two journals can be laid side by side though their ids differ. */
export interface RecordedRun {
  start: JournalRecord<"run_started">;
  turns: RecordedTurn[];
  /** The replies to `generate`, by who asked and what. */
  asides: Map<string, string[]>;
  /** How often it was resumed after it had failed. */
  retries: number;
  /** By a name that is the same in every journal of the same run. Calls made inside tools are left out. */
  calls: Map<string, RecordedCall>;
  /** What extensions have told the model since its last reply. */
  feedback: string[];
  answer: string;
  end?: JournalRecord<"run_ended"> | undefined;
}

export interface RecordedTurn {
  reply: JournalRecord<"model_replied">;
  briefing: Briefing | undefined;
  feedback: string[];
}

export interface RecordedCall {
  id: string;
  seq: number;
  tool: string;
  /** The last that it was shown or started with. */
  arguments: string;
  /** As it was first shown for approval. */
  shown?: string;
  /** The final word on its approval, and a person's edit. */
  approval?: { approved: boolean; edit: string | undefined };
  /** It was started, or handed to a host. */
  ran: boolean;
  result?: JournalRecord<"tool_finished">;
  child?: RecordedRun;
}

/** Sorts records as they are added. `runs` are the root's, in order. */
export function journalSorter(): { runs: readonly RecordedRun[]; add: (record: JournalRecord) => void } {
  const roots: RecordedRun[] = [];
  const calls = new Map<string, RecordedCall>();
  const briefings = new Map<string, Briefing>();
  const briefed = new Map<string | undefined, string>();

  function add(record: JournalRecord): void {
    const thread = record.path?.at(-1);
    const parent = calls.get(thread ?? "");
    if (record.type === "run_started") {
      const run: RecordedRun = {
        start: record,
        turns: [],
        asides: new Map(),
        retries: 0,
        calls: new Map(),
        feedback: [],
        answer: "",
      };
      if (parent) parent.child = run;
      else roots.push(run);
    }
    const run = parent ? parent.child : roots.at(-1);
    if (!run) return;
    const open = (name: string, id: string, tool: string, args: string): void => {
      const call = { id, seq: record.seq, tool, arguments: args, ran: false };
      calls.set(id, call);
      run.calls.set(name, call);
    };

    if (record.type === "model_briefed") {
      if (record.briefing) briefings.set(record.digest, record.briefing);
      briefed.set(thread, record.digest);
    } else if (record.type === "model_replied") {
      const turn = run.turns.push({
        reply: record,
        briefing: briefings.get(briefed.get(thread) ?? ""),
        feedback: run.feedback.splice(0),
      });
      run.answer = textOf(record.message);
      for (const [index, call] of toolCallsOf(record.message).entries())
        open(`turn ${turn}, call ${index + 1}`, call.id, call.name, call.arguments);
    } else if (record.type === "tool_requested" && record.parent === undefined) {
      open(
        record.step === undefined ? `${record.helper}, call ${run.calls.size + 1}` : `step "${record.step}"`,
        record.callId,
        record.tool,
        record.arguments,
      );
    } else if ("callId" in record) {
      const call = calls.get(record.callId);
      if (call) updateCall(call, record);
    } else {
      updateRun(run, record);
    }
  }
  return { runs: roots, add };
}

function updateRun(run: RecordedRun, record: JournalRecord): void {
  if (record.type === "aside_replied") run.asides.set(record.key, [...(run.asides.get(record.key) ?? []), record.text]);
  if (record.type === "run_ended") run.end = record;
  if (record.type === "run_resumed") Object.assign(run, { end: undefined, retries: run.retries + (run.end ? 1 : 0) });
  if (record.type !== "loop_steered") return;
  for (const { feedback, replacementContent } of record.decisions) {
    if (feedback) run.feedback.push(feedback);
    run.answer = replacementContent ?? run.answer;
  }
}

function updateCall(call: RecordedCall, record: JournalRecord): void {
  if ("arguments" in record) call.arguments = record.arguments ?? call.arguments;
  if (record.type === "tool_started" || (record.type === "tool_waiting" && record.kind === "external")) call.ran = true;
  if (record.type === "tool_waiting" && record.kind === "approval") call.shown ??= record.arguments;
  if (record.type === "tool_decided" && record.pendingId.includes("-approval-")) {
    call.approval = { approved: record.decision === "approve", edit: record.arguments ?? call.approval?.edit };
  }
  if (record.type === "tool_finished") call.result = record;
}
