import {
  argumentsOf,
  type Call,
  type CallResult,
  type CheckpointStore,
  type FinishedCall,
  toolCallsOf,
} from "@nonoka/core";
import { decodeOutput } from "../dispatch/encoding.js";
import { readPages } from "./read.js";

type Asked = Pick<Call, "id" | "tool" | "arguments" | "execution">;

export function finishedCall(call: Asked, { status, output, receipt }: CallResult): FinishedCall {
  const { id, tool, execution = {} } = call;
  return { id, tool, args: argumentsOf(call), status, result: decodeOutput(output), receipt, execution };
}

/** The calls that finished from position `from` on, by the agent at `path` or any below it. */
export async function readEvidence(
  store: CheckpointStore,
  sessionId: string,
  from: number,
  path: readonly string[],
): Promise<FinishedCall[]> {
  const open = new Map<string, Asked>();
  const finished: FinishedCall[] = [];
  for await (const page of readPages(store, sessionId, from)) {
    for (const record of page) {
      if (record.path?.[path.length - 1] !== path.at(-1)) continue;
      if (record.type === "model_replied") {
        for (const { id, name, arguments: args } of toolCallsOf(record.message))
          open.set(id, { id, tool: name, arguments: args });
      }
      if (!("callId" in record)) continue;
      const call = open.get(record.callId) ?? { id: record.callId, tool: record.tool, arguments: "{}" };
      open.set(call.id, call);
      if ("arguments" in record) call.arguments = record.arguments ?? call.arguments;
      if ("execution" in record) call.execution = record.execution;
      if (record.type === "tool_finished") {
        finished.push(finishedCall(call, record));
        open.delete(call.id);
      }
    }
  }
  return finished;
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
