import type { CallResult, CheckpointStore, FinishedCall, JournalRecord } from "@nonoka/core";
import { argumentsOf, type Call, toolCallsOf } from "@nonoka/core/internal";
import { decodeOutput } from "../dispatch/encoding.js";
import { readPages } from "./reader.js";

type Asked = Pick<Call, "id" | "tool" | "arguments" | "execution">;

export function finishedCall(call: Asked, { status, output, receipt }: CallResult): FinishedCall {
  const { id, tool, execution = {} } = call;
  return { id, tool, args: argumentsOf(call), status, result: decodeOutput(output), receipt, execution };
}

/** Reads the calls that have finished from a position on, by the agent at `path` or any below it. Each record is read once. */
export class EvidenceReader {
  readonly #store: CheckpointStore;
  readonly #sessionId: string;
  readonly #path: readonly string[];
  readonly #open = new Map<string, Asked>();
  readonly #finished: FinishedCall[] = [];
  #next: number;

  constructor(store: CheckpointStore, sessionId: string, from: number, path: readonly string[]) {
    this.#store = store;
    this.#sessionId = sessionId;
    this.#next = from;
    this.#path = path;
  }

  async read(): Promise<FinishedCall[]> {
    for await (const page of readPages(this.#store, this.#sessionId, this.#next)) {
      // Another read may have got there first.
      for (const record of page) if (record.seq === this.#next) this.#add(record);
    }
    return [...this.#finished];
  }

  #add(record: JournalRecord): void {
    this.#next++;
    if (record.path?.[this.#path.length - 1] !== this.#path.at(-1)) return;
    if (record.type === "model_replied") {
      for (const { id, name, arguments: args } of toolCallsOf(record.message))
        this.#open.set(id, { id, tool: name, arguments: args });
    }
    if (!("callId" in record)) return;
    const call = this.#open.get(record.callId) ?? { id: record.callId, tool: record.tool, arguments: "{}" };
    this.#open.set(call.id, call);
    if ("arguments" in record) call.arguments = record.arguments ?? call.arguments;
    if ("execution" in record) call.execution = record.execution;
    if (record.type !== "tool_finished") return;
    this.#finished.push(finishedCall(call, record));
    this.#open.delete(call.id);
  }
}

/** The whole text of a call's result, however little of it the model was shown. */
export async function readResultText(
  store: CheckpointStore,
  sessionId: string,
  callId: string,
): Promise<string | undefined> {
  // An id starts with the position of the record that opened the call.
  const from = /^c(\d{1,9})(?!\d)/.exec(callId)?.[1];
  if (from === undefined) return undefined;
  for await (const page of readPages(store, sessionId, Number(from))) {
    for (const record of page)
      if (record.type === "tool_finished" && record.callId === callId) return record.output.text;
  }
  return undefined;
}
