import { type JournalRecord, textOf } from "@nonoka/core";
import { type Briefing, type Call, CallLog, threadOf, waitOf } from "@nonoka/core/internal";

/** A journal sorted by thread, turn and call, so that two journals can be laid side by side though their ids differ. */
export interface RecordedRun {
  start: JournalRecord<"run_started">;
  turns: RecordedTurn[];
  /** The replies to `generate`, by who asked and what. */
  sideReplies: Map<string, string[]>;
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
  call: Call;
  /** Its arguments when it was first shown for approval, before the schema completed them. */
  shown?: string;
  /** Those who were asked to approve it, in turn. */
  approvals: RecordedApproval[];
  /** It was started, or handed to a host. */
  ran: boolean;
  child?: RecordedRun;
}

/** A deploy or a hook can have the same approver asked again, which is still one turn. */
export interface RecordedApproval {
  by: string | undefined;
  timesAsked: number;
  /** Their final word. */
  approved?: boolean;
  edit?: string | undefined;
}

/** Sorts records as they are added. `runs` are the root's, in order. */
export function journalSorter(): { runs: readonly RecordedRun[]; add: (record: JournalRecord) => void } {
  const roots: RecordedRun[] = [];
  const log = new CallLog();
  const calls = new Map<string, RecordedCall>();
  const briefings = new Map<string, Briefing>();
  const briefed = new Map<string, string>();

  function add(record: JournalRecord): void {
    const recorded = "callId" in record ? calls.get(record.callId) : undefined;
    // Before the log has moved the call on from its wait.
    if (recorded) noteWait(recorded, record);
    const opened = log.add(record);
    const thread = threadOf(record);
    const parent = calls.get(thread);
    if (record.type === "run_started") {
      const run: RecordedRun = {
        start: record,
        turns: [],
        sideReplies: new Map(),
        retries: 0,
        calls: new Map(),
        feedback: [],
        answer: "",
      };
      if (parent) parent.child = run;
      else if (!thread) roots.push(run);
    }
    const run = thread ? parent?.child : roots.at(-1);
    if (!run) return;
    const open = (name: string, call: Call): void => {
      const entry = { call, approvals: [], ran: false };
      calls.set(call.id, entry);
      run.calls.set(name, entry);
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
      for (const [index, call] of opened.entries()) open(`turn ${turn}, call ${index + 1}`, call);
    } else if (record.type === "tool_requested") {
      const { origin } = record;
      if (origin.type === "step") open(`step "${origin.step}"`, opened[0] as Call);
      if ("point" in origin)
        open(`${[origin.point, origin.extension].join(" ").trim()}, call ${run.calls.size + 1}`, opened[0] as Call);
    } else {
      updateRun(run, record);
    }
  }
  return { runs: roots, add };
}

function updateRun(run: RecordedRun, record: JournalRecord): void {
  if (record.type === "aside_replied") {
    const key = `${record.point} ${record.key}`;
    run.sideReplies.set(key, [...(run.sideReplies.get(key) ?? []), record.text]);
  }
  if (record.type === "run_ended") run.end = record;
  if (record.type === "run_resumed") Object.assign(run, { end: undefined, retries: run.retries + (run.end ? 1 : 0) });
  if (record.type !== "loop_steered") return;
  for (const { feedback, replacementContent } of record.decisions) {
    if (feedback) run.feedback.push(feedback);
    run.answer = replacementContent ?? run.answer;
  }
}

function noteWait(recorded: RecordedCall, record: JournalRecord): void {
  const kind = record.type === "tool_waiting" && record.kind;
  if (record.type === "tool_started" || kind === "external") recorded.ran = true;
  const last = recorded.approvals.at(-1);
  if (record.type === "tool_waiting" && kind === "approval") {
    recorded.shown ??= record.written ?? record.arguments;
    if (last && last.by === record.by) last.timesAsked++;
    else recorded.approvals.push({ by: record.by, timesAsked: 1 });
  }
  if (last && record.type === "tool_decided" && waitOf(recorded.call)?.kind === "approval")
    Object.assign(last, { approved: record.decision === "approve", edit: record.arguments ?? last.edit });
}
