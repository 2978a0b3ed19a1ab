import { type JournalRecord, textOf, type UserMessage } from "@nonoka/core";
import { type Briefing, type Call, CallLog, isFromBody, threadOf, waitOf } from "@nonoka/core/internal";
import { MessagePlaces } from "./message-places.js";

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
  /** A workflow's, each with the position that it begins at. A `continueWith` begins the next. */
  rounds: { seq: number; steps: RecordedCall[] }[];
  /** Filled by the replay: by its name, the position at which today's code asks for a step that is not here. */
  unrecorded: Map<string, number>;
  /** The messages that have entered the conversation since the model's last reply. */
  messages: UserMessage[];
  /** The agent that has the conversation. */
  agent: string;
  /** The message whose place its prompt took, named as in `MessagePlaces`. */
  rewoundTo?: string | undefined;
  /** The last position up to which it is known to have made all the calls that it was going to. */
  settledAt: number;
  end?: JournalRecord<"run_ended"> | undefined;
}

export interface RecordedTurn {
  reply: JournalRecord<"model_replied">;
  agent: string;
  briefing: Briefing | undefined;
  feedback: string[];
  messages: UserMessage[];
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

export function stepName(key: string, round: number): string {
  return round > 1 ? `round ${round}, step "${key}"` : `step "${key}"`;
}

interface JournalSorter {
  /** The root's, in order. */
  runs: readonly RecordedRun[];
  messages: MessagePlaces;
  add(record: JournalRecord): void;
}

/** Sorts records as they are added. */
export function journalSorter(): JournalSorter {
  const roots: RecordedRun[] = [];
  const log = new CallLog();
  const calls = new Map<string, RecordedCall>();
  const briefings = new Map<string, Briefing>();
  const briefed = new Map<string, string>();
  const messages = new MessagePlaces();
  let rewoundTo: string | undefined;

  function add(record: JournalRecord): void {
    const recorded = "callId" in record ? calls.get(record.callId) : undefined;
    // Before the log has moved the call on from its wait.
    if (recorded) noteWait(recorded, record);
    const opened = log.add(record);
    const thread = threadOf(record);
    const parent = calls.get(thread);
    messages.add(record);
    if (record.type === "history_rewound") rewoundTo = messages.nameAt(record.from);
    if (record.type === "run_started") {
      const run: RecordedRun = {
        start: record,
        turns: [],
        sideReplies: new Map(),
        retries: 0,
        calls: new Map(),
        feedback: [],
        answer: "",
        rounds: [{ seq: record.seq, steps: [] }],
        unrecorded: new Map(),
        messages: [],
        agent: record.active ?? record.agent,
        rewoundTo,
        settledAt: -1,
      };
      rewoundTo = undefined;
      if (parent) parent.child = run;
      else if (!thread) roots.push(run);
    }
    const run = thread ? parent?.child : roots.at(-1);
    if (!run) return;
    const open = (name: string, call: Call): RecordedCall => {
      const entry = { call, approvals: [], ran: false };
      calls.set(call.id, entry);
      run.calls.set(name, entry);
      return entry;
    };

    if (record.type === "model_briefed") {
      if (record.briefing) briefings.set(record.digest, record.briefing);
      briefed.set(thread, record.digest);
    } else if (record.type === "model_replied") {
      const turn = run.turns.push({
        reply: record,
        agent: run.agent,
        briefing: briefings.get(briefed.get(thread) ?? ""),
        feedback: run.feedback.splice(0),
        messages: run.messages.splice(0),
      });
      run.answer = textOf(record.message);
      for (const [index, call] of opened.entries()) open(`turn ${turn}, call ${index + 1}`, call);
    } else if (record.type === "tool_requested") {
      const { origin } = record;
      if (origin.type === "step") open(`step "${origin.step}"`, opened[0] as Call);
      if (isFromBody(origin)) {
        run.rounds.at(-1)?.steps.push(open(stepName(origin.step, run.rounds.length), opened[0] as Call));
        // All that a body asks for at one point is recorded at once.
        run.settledAt = Math.max(run.settledAt, origin.after, run.rounds.at(-1)?.seq ?? 0);
      }
      if ("point" in origin)
        open(`${[origin.point, origin.extension].join(" ").trim()}, call ${run.calls.size + 1}`, opened[0] as Call);
    } else if (record.type === "messages_delivered") {
      run.messages.push(...record.messages.map(({ message }) => message));
    } else if (record.type === "run_paused" || (record.type === "run_waiting" && !record.isDue)) {
      for (const each of [run, ...[...log.open.keys()].flatMap((id) => calls.get(id)?.child ?? [])])
        each.settledAt = record.seq;
    } else {
      updateRun(run, record);
    }
  }
  return { runs: roots, messages, add };
}

function updateRun(run: RecordedRun, record: JournalRecord): void {
  if (record.type === "aside_replied") {
    const key = `${record.point} ${record.key}`;
    run.sideReplies.set(key, [...(run.sideReplies.get(key) ?? []), record.text]);
  }
  if (record.type === "handed_off") run.agent = record.to;
  if (record.type === "run_continued") run.rounds.push({ seq: record.seq, steps: [] });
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
  if (
    last &&
    record.type === "tool_decided" &&
    record.decision !== "expire" &&
    waitOf(recorded.call)?.kind === "approval"
  )
    Object.assign(last, { approved: record.decision === "approve", edit: record.arguments ?? last.edit });
}
