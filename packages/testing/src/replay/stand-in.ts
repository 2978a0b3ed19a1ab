import {
  argumentsOf,
  canonicalJson,
  type Decision,
  type Middleware,
  type ModelReply,
  type PendingCall,
  receipt,
  toolResponse,
} from "@nonoka/core";
import { says } from "../scripted/replies.js";
import type { RecordedCall, RecordedRun } from "./recording.js";

export const END_OF_RECORDING = "The model is asked once more than in the recording.";

/** Plays the model, the tools and the people of one recorded run. */
export class StandIn {
  readonly #root: RecordedRun;
  /** By the id that a call has in the new run. */
  readonly #matched = new Map<string, RecordedCall | undefined>();
  readonly #used = new Set<RecordedCall>();
  readonly #served = new Map<RecordedRun, { turn: number; aside: number }>();

  constructor(root: RecordedRun) {
    this.#root = root;
  }

  /** Neither method lets a request through, except into a sub-agent, whose own calls come back here. */
  readonly middleware: Middleware = {
    model: async ({ path, purpose }) => this.#nextReply(this.#runAt(path), purpose),
    tool: async ({ path, call }, next) => {
      const recorded = this.#match(path, call.id, call.tool, call.args);
      return call.subAgent === undefined ? resultOf(recorded) : next();
    },
  };

  /** What was decided then. Undefined if the recording holds no answer. */
  decide({ kind, path, callId, tool, args }: PendingCall): Decision | undefined {
    const recorded = this.#match(path, callId, tool, args);
    if (kind === "in_doubt") return recorded?.ran ? { type: "retry" } : undefined;
    if (kind === "external") {
      if (recorded?.result?.status === "rejected") return { type: "reject" };
      return recorded?.result?.status === "ok" || recorded?.result?.status === "error"
        ? { type: "result", result: resultOf(recorded) }
        : undefined;
    }
    const { approved, edit } = recorded?.approval ?? {};
    if (approved === undefined) return undefined;
    return approved ? { type: "approve", args: edit && JSON.parse(edit) } : { type: "reject" };
  }

  #runAt(path: readonly string[]): RecordedRun | undefined {
    return path.length === 0 ? this.#root : this.#matched.get(path.at(-1) as string)?.child;
  }

  #nextReply(run: RecordedRun | undefined, purpose: "turn" | "aside"): ModelReply {
    if (!run) throw new Error(END_OF_RECORDING);
    const served = this.#served.get(run) ?? { turn: 0, aside: 0 };
    this.#served.set(run, served);
    const index = served[purpose]++;
    const aside = run.asides[index];
    const reply = run.turns[index]?.reply;
    if (purpose === "aside" && aside !== undefined) return says(aside);
    if (purpose === "turn" && reply)
      return { content: reply.message.content, finish: reply.finish, refusal: reply.refusal };
    throw new Error(END_OF_RECORDING);
  }

  /** The first unused call to the same tool, with the same arguments if there is one. */
  #match(path: readonly string[], callId: string, tool: string, args: unknown): RecordedCall | undefined {
    if (this.#matched.has(callId)) return this.#matched.get(callId);
    const wanted = canonicalJson(args);
    const unused = [...(this.#runAt(path)?.calls.values() ?? [])].filter(
      (call) => call.tool === tool && (call.ran || call.shown) && !this.#used.has(call),
    );
    const isSame = (text: string | undefined): boolean =>
      text !== undefined && canonicalJson(argumentsOf({ arguments: text })) === wanted;
    const found = unused.find((call) => isSame(call.shown) || isSame(call.arguments)) ?? unused[0];
    if (found) this.#used.add(found);
    this.#matched.set(callId, found);
    return found;
  }
}

function resultOf(call: RecordedCall | undefined): unknown {
  if (!call?.result) return receipt({ failed: true, result: "The recording holds no result for this call." });
  const { status, output } = call.result;
  const data = output.json ? JSON.parse(output.text) : output.text;
  const result = toolResponse({ data, attachments: output.media, protected: call.result.protected });
  return receipt({ ...call.result.receipt, failed: status !== "ok", result });
}
