import type { Agent, Awaitable, CallTool, GenerateOptions, SteeringContext } from "@nonoka/core";
import { type Call, type CallbackPoint, canonicalJson } from "@nonoka/core/internal";
import { EvidenceReader } from "../calls/evidence.js";
import { Stop } from "../control/stop.js";
import { settleAbandonedCalls } from "../frames/abandoned-calls.js";
import { Caller } from "../frames/caller.js";
import { Frame } from "../frames/frame.js";
import { digest } from "../journal/digest.js";
import { JournalReader } from "../journal/reader.js";
import type { AgentScope } from "./scope.js";
import { sideModelCall } from "./side-model-call.js";

/**
 * Runs the callbacks at one point of the loop. They share a frame, so one that a deploy has renamed, split or moved to
 * another extension still finds the calls that it has made.
 */
export class Callbacks {
  readonly #scope: AgentScope;
  readonly #point: CallbackPoint;
  readonly #frame: Frame;
  /** How often each thing has been asked of `generate`. */
  readonly #asked = new Map<string, number>();

  constructor(scope: AgentScope, point: CallbackPoint) {
    this.#scope = scope;
    this.#point = point;
    this.#frame = new Frame(scope, { type: "code", point });
  }

  /** `extension` is undefined for a context strategy. */
  async run<T>(extension: string | undefined, callback: (ctx: SteeringContext) => Awaitable<T>): Promise<T> {
    const scope = this.#scope;
    const { env, journal, thread, info, control, agent } = scope;
    const mayHaveMade = ({ origin }: Call): boolean =>
      !agent.extensions.some(({ name }) => name !== extension && "point" in origin && name === origin.extension);
    const caller = new Caller(this.#frame, { type: "code", point: this.#point, extension }, { mayHaveMade });
    const callTool = caller.callTool as CallTool;
    const ctx: SteeringContext = {
      ...info,
      messages: thread.context,
      task: thread.run.task,
      turn: thread.run.turns,
      generate: (options) => caller.track(() => this.#generate(options)),
      callTool,
      runAgent: (child: Agent, task) => callTool(env.agentTool(child), { task }) as Promise<never>,
      async evidence() {
        await journal.commit();
        const reader = new JournalReader(env.reads, info.sessionId);
        scope.evidence ??= new EvidenceReader(reader, thread.run.firstSeq, info.path);
        return scope.evidence.read();
      },
    };
    try {
      return await control.until(callback(ctx), env.graceMs);
    } finally {
      // A pause or a spent budget holds even if the callback caught it.
      await caller.close().then((stop) => stop && Promise.reject(stop));
    }
  }

  /** Call it once all have run, before their decision is recorded. Throws a pause if a call in doubt is left over. */
  settle(): void {
    if (settleAbandonedCalls(this.#frame)) throw new Stop({ kind: "pause" });
  }

  async #generate(options: GenerateOptions): Promise<string> {
    // By what is asked, since concurrent requests may come in another order the second time.
    const request = digest(canonicalJson(options)).slice(0, 12);
    const times = (this.#asked.get(request) ?? 0) + 1;
    this.#asked.set(request, times);
    const key = `${request}-${times}`;
    return this.#frame.reply(key) ?? sideModelCall(this.#scope, this.#point, key, options);
  }
}

/** For a point at which no callback is going to run, though one did before a deploy. */
export function settleLeftovers(scope: AgentScope, point: CallbackPoint): void {
  if (scope.thread.run.frames[point]) new Callbacks(scope, point).settle();
}
