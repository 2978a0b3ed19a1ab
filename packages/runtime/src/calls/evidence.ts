import type { CallResult, FinishedCall, ToolOutput } from "@nonoka/core";
import { argumentsOf, type Call, CallLog, isOpen, resultOf, stepOf } from "@nonoka/core/internal";
import type { StoreReads } from "../journal/outages.js";
import { JournalReader } from "../journal/reader.js";
import { withOutputData } from "../journal/stored-media.js";
import type { RunScope } from "../observe/scope.js";
import { decodeOutput } from "./encoding.js";

/** With the data of their images and files. */
export async function finishedCalls({ env, info }: RunScope, calls: readonly Call[]): Promise<FinishedCall[]> {
  const outputs = await withOutputData(env.reads, info.sessionId, calls.map(outputOf));
  return calls.map((call, index) => finishedCall(call, outputs[index]));
}

function outputOf(call: Call): ToolOutput {
  return (resultOf(call) as CallResult).output;
}

function finishedCall(call: Call, output = outputOf(call)): FinishedCall {
  const { id, tool, effect, execution = {} } = call;
  const step = stepOf(call);
  const { status, receipt } = resultOf(call) as CallResult;
  return {
    id,
    tool,
    args: argumentsOf(call),
    status,
    effect,
    result: decodeOutput(output),
    receipt,
    execution,
    ...(step && { step }),
  };
}

/** Reads the calls that have finished from a position on, by the agent at `path` or any below it. Each record is read once. */
export class EvidenceReader {
  readonly #reader: JournalReader;
  readonly #path: readonly string[];
  readonly #log = new CallLog();
  readonly #finished: FinishedCall[] = [];
  #next: number;

  constructor(reader: JournalReader, from: number, path: readonly string[]) {
    this.#reader = reader;
    this.#next = from;
    this.#path = path;
  }

  async read(): Promise<FinishedCall[]> {
    for await (const page of this.#reader.pages(this.#next)) {
      // Another read may have got there first.
      for (const record of page.filter(({ seq }) => seq >= this.#next)) {
        this.#next++;
        if (record.path?.[this.#path.length - 1] !== this.#path.at(-1)) continue;
        for (const call of this.#log.add(record)) if (!isOpen(call)) this.#finished.push(finishedCall(call));
      }
    }
    return [...this.#finished];
  }
}

/** The whole text of a call's result, however little of it the model was shown. */
export async function readResultText(
  store: StoreReads,
  sessionId: string,
  callId: string,
): Promise<string | undefined> {
  // An id starts with the position of the record that opened the call.
  const from = /^c(\d{1,9})(?!\d)/.exec(callId)?.[1];
  if (from === undefined) return undefined;
  for await (const page of new JournalReader(store, sessionId).pages(Number(from))) {
    for (const record of page)
      if (record.type === "tool_finished" && record.callId === callId) return record.output.text;
  }
  return undefined;
}
