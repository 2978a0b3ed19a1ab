import {
  type CallResult,
  type CallStatus,
  type Content,
  type Effect,
  type JournalRecord,
  textOf,
  type UserMessage,
} from "@nonoka/core";
import {
  argumentsOf,
  type Briefing,
  type Call,
  CallLog,
  isFromPerson,
  parentOf,
  resultOf,
  stepOf,
  withoutRewound,
} from "@nonoka/core/internal";
import type { Runner } from "@nonoka/runtime";

/** A call of the agent, of a sub-agent or of a tool, as scorers and reports see it. */
export interface EvalCall {
  tool: string;
  /** The key of the workflow's step, if it is one. */
  step?: string | undefined;
  /** As it ran, after hooks. The raw text, if the model did not write JSON. */
  args: unknown;
  /** `pending`: it still waits. */
  status: CallStatus | "pending";
  result?: unknown;
  /** What it has done to the world, or would have done if the tool had been live. */
  effect: Effect;
  /** How many times it was started. A retry or a crash makes it more than 1. */
  attempts: number;
}

export type TranscriptEntry = { role: "user" | "assistant"; text: string } | ({ role: "tool" } & EvalCall);

type Entry = { role: "user" | "assistant"; content: Content } | Call;

interface Reading {
  isDropped?(record: JournalRecord): boolean;
  onRecord?(record: JournalRecord): void;
}

/** What was said and called in a session, read from its journal. */
export class Conversation {
  /** The user's turns. Messages that came while the agent worked are part of the turn that it was working on. */
  readonly turns: Content[][] = [];
  /** A workflow in it has waited for an event. */
  hasWaitedForEvent = false;
  /** The kind of the last error that a model gave. */
  modelError: string | undefined;
  /** In the order that they were asked for. */
  readonly calls: Call[] = [];
  /** Those that were not made from inside a tool, at any depth. */
  readonly outerCalls: Call[] = [];
  /** What the model had been told at each of the root agent's replies. */
  readonly briefings: (Briefing | undefined)[] = [];
  /** How many times a process has taken the session over from one that died. */
  takeovers = 0;
  /** How many model replies and results there are, which is how far the work has come. */
  progress = 0;
  /** The time of the last record. */
  time = 0;
  /** When the run that last had to wait is due. An eval's sessions do not have it in their rows. */
  wakeAt: number | undefined;
  readonly #entries: Entry[] = [];
  readonly #log = new CallLog();
  readonly #knownBriefings = new Map<string, Briefing>();
  #briefing: Briefing | undefined;
  #seq = -1;
  /** Messages that were kept until the next prompt. Undefined while a run is under way. */
  #early: Content[] | undefined = [];

  /** Reads the records that are new since the last time. */
  async catchUp(runner: Runner, sessionId: string, { isDropped, onRecord }: Reading = {}): Promise<this> {
    for await (const event of runner.watch(sessionId, { after: this.#seq, until: "now" })) {
      if (!("seq" in event)) continue;
      this.#add(event, isDropped?.(event) ?? false);
      onRecord?.(event);
    }
    return this;
  }

  transcript(): TranscriptEntry[] {
    return this.#entries.map((entry) =>
      "role" in entry ? { role: entry.role, text: textOf(entry) } : { role: "tool", ...viewOf(entry) },
    );
  }

  #add(record: JournalRecord, isDropped: boolean): void {
    this.#seq = record.seq;
    this.time = record.at;
    const touched = this.#log.add(record);
    if (record.type === "model_failed") this.modelError = record.kind;
    if (record.type === "run_waiting") this.wakeAt = record.wakeAt;
    if (record.type === "run_resumed" && record.takeover) this.takeovers++;
    if (record.type === "model_replied" || record.type === "tool_finished") this.progress++;
    if (record.type === "model_briefed") {
      if (record.briefing) this.#knownBriefings.set(record.digest, record.briefing);
      if (!record.path) this.#briefing = this.#knownBriefings.get(record.digest);
    }
    if (isDropped) return;

    if (record.type === "tool_finished" && record.tookMessage !== undefined) {
      const { text, media } = record.output;
      this.turns.push([]);
      this.#hear({ role: "user", content: media ? [{ type: "text", text }, ...media] : text });
    }
    if (!record.path) this.#addSpeech(record);
    if (record.type === "model_replied" || record.type === "tool_requested")
      for (const call of touched) this.#ask(call);
  }

  #addSpeech(record: JournalRecord): void {
    if (record.type === "run_started" || record.type === "run_resumed") {
      const prompt = "prompt" in record ? record.prompt : undefined;
      if (isFromPerson(prompt)) this.turns.push(this.#early ?? []);
      this.#early = undefined;
      if (prompt) this.#hear(prompt);
    }
    if (record.type === "run_ended") this.#early = [];
    if (record.type === "messages_delivered") for (const { message } of record.messages) this.#hear(message);
    if (record.type === "model_replied") {
      this.briefings.push(this.#briefing);
      const content = textOf(record.message);
      if (content) this.#entries.push({ role: "assistant", content });
    }
  }

  #hear({ content, source }: UserMessage): void {
    if (source) return;
    (this.#early ?? this.turns.at(-1))?.push(content);
    this.#entries.push({ role: "user", content });
  }

  #ask(call: Call): void {
    if (call.tool === "w.waitFor") this.hasWaitedForEvent = true;
    // A workflow's timers and recorded values are its own bookkeeping.
    if (call.tool.startsWith("w.") && call.tool !== "w.step" && call.tool !== "w.start") return;
    this.calls.push(call);
    this.#entries.push(call);
    if (![call, ...this.#log.above(call)].some((each) => parentOf(each) !== undefined)) this.outerCalls.push(call);
  }
}

/** A stored conversation as it stands, without what an edit has dropped. */
export function readConversation(runner: Runner, sessionId: string): Promise<Conversation> {
  return withoutRewound((isDropped) => new Conversation().catchUp(runner, sessionId, { isDropped }));
}

export function viewOf(call: Call): EvalCall {
  const { tool, attempts } = call;
  // A sub-agent's effects are those of its own calls, which would otherwise count twice.
  const effect = call.subAgent === undefined ? call.effect : "none";
  const [step, result] = [stepOf(call), resultOf(call)];
  const ending = result ? { status: result.status, result: resultValueOf(result) } : { status: "pending" as const };
  return { tool, ...(step !== undefined && { step }), args: argumentsOf(call), ...ending, effect, attempts };
}

export function resultValueOf({ output }: CallResult): unknown {
  return output.json ? JSON.parse(output.text) : output.text;
}
