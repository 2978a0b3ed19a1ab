import { toolCallsOf } from "../messages/message.js";
import { type Call, newCall, type Origin, startSubAgent, threadOf, updateCall } from "./call.js";
import { ancestorsOf } from "./call-tree.js";
import type { PendingCall } from "./pending.js";
import type { JournalRecord } from "./records.js";

/**
 * The one projection of a journal: what has become of each call. Traces, evidence, replay, forks, the command line,
 * chats and the studio all read calls through it. Unlike the reducer it may begin anywhere in a journal, and it keeps
 * only the calls that are open.
 *
 * @example
 * ```ts
 * import { CallLog } from "@nonoka/core/internal";
 *
 * declare const records: JournalRecord[];
 * const log = new CallLog();
 * for (const record of records)
 *   for (const call of log.add(record)) if (call.state.status === "finished") console.log(call.tool, call.effect);
 * ```
 */
export class CallLog {
  readonly #open = new Map<string, Call>();
  #holder = "";

  /** A log that begins at a resume can be told of the calls that were pending then. */
  constructor(pending: readonly PendingCall[] = []) {
    for (const { callId, tool, args, step, path } of pending) {
      const origin: Origin = step === undefined ? { type: "model" } : { type: "step", step };
      this.#add(newCall(callId, tool, JSON.stringify(args), origin, { seq: 0, path }));
    }
  }

  get open(): ReadonlyMap<string, Call> {
    return this.#open;
  }

  /** The open calls that a call is part of, innermost first. */
  above(call: Call): Call[] {
    return ancestorsOf(call, (callId) => this.#open.get(callId));
  }

  /** Returns the calls that the record opened or changed. Later records change the same objects. */
  add(record: JournalRecord): Call[] {
    if (record.type === "run_started" && record.path) {
      const call = this.#open.get(threadOf(record));
      if (call) startSubAgent(call, record.agent);
      return [];
    }
    if ("holder" in record) this.#holder = record.holder;
    if (record.type === "run_started") this.#open.clear();
    if (record.type === "model_replied") {
      return toolCallsOf(record.message).map(({ id, name, arguments: args, wireId }) =>
        this.#add(newCall(id, name, args, { type: "model", wireId }, record)),
      );
    }
    if (!("callId" in record)) return [];
    const { callId, tool } = record;
    if (record.type === "tool_requested")
      return [this.#add(newCall(callId, tool, record.arguments, record.origin, record))];

    // Of a call that was asked for before the first record, only the name is known.
    const call = this.#open.get(callId) ?? this.#add(newCall(callId, tool, "", { type: "model" }, record));
    updateCall(call, record, this.#holder);
    if (record.type === "tool_finished") this.#open.delete(callId);
    return [call];
  }

  #add(call: Call): Call {
    this.#open.set(call.id, call);
    return call;
  }
}
