import { type CallResult, type Capability, NonokaError, OutcomeUnknownError, SafetyError } from "@nonoka/core";
import { type Call, hasBegunToAct } from "@nonoka/core/internal";
import type { Scope } from "../run/scope.js";
import { Stop } from "../run/stop.js";
import { isReentrant } from "./attempt.js";
import { carryOut } from "./dispatch.js";
import { decodeOutput } from "./encoding.js";
import { told } from "./finish.js";
import { gate, type Verdict } from "./gate.js";
import { MadeCalls, type Maker } from "./made-calls.js";

/** `callTool`, for a tool in one of its attempts, or for an extension or a strategy in one of its callbacks. */
export class Caller {
  readonly #scope: Scope;
  readonly #maker: Maker;
  readonly #underWay: Promise<unknown>[] = [];
  #made: MadeCalls | undefined;
  #stop: Stop | undefined;
  /** Once a call waits, no later one overtakes it, not even one that would make up for its "failure". */
  #waiting: Error | undefined;
  #closed = false;

  constructor(scope: Scope, maker: Maker) {
    this.#scope = scope;
    this.#maker = maker;
  }

  call(tool: string | Capability, args: unknown = {}): Promise<unknown> {
    const scope = this.#scope;
    if (!this.#maker.parent) return this.track(() => this.#call(scope, tool, args));
    return this.track(() =>
      scope.control.throughSuspension((control) => this.#call({ ...scope, control }, tool, args)),
    );
  }

  /** Runs work that writes to the journal, and that `close` therefore has to wait for. */
  track<T>(work: () => Promise<T>): Promise<T> {
    const promise = this.#closed
      ? Promise.reject(new NonokaError("tool_failed", "The callback that was given this context has already ended."))
      : work();
    this.#underWay.push(
      promise.catch((error) => {
        if (error instanceof Stop) this.#stop ??= error;
      }),
    );
    return promise;
  }

  /** Waits for calls that their caller did not await, and throws any stop that it may have caught. */
  close(): Promise<void> | undefined {
    this.#closed = true;
    if (this.#underWay.length === 0) return undefined;
    return Promise.all(this.#underWay).then(() => this.#stop && Promise.reject(this.#stop));
  }

  async #call(scope: Scope, named: string | Capability, args: unknown): Promise<unknown> {
    scope.control.check();
    if (this.#waiting) throw this.#waiting;
    const tool = typeof named === "string" ? scope.toolset.byName.get(named) : named;
    this.#made ??= new MadeCalls(scope, this.#maker);
    const call = this.#made.claim(typeof named === "string" ? named : named.name, JSON.stringify(args));
    if (!call.result) await carryOut(scope, call, this.#confine(call, tool, await gate(scope, call, tool)));
    if (call.result) return unwrap(call.result);
    this.#waiting = this.#maker.parent
      ? new OutcomeUnknownError(`The outcome of ${call.tool} is unknown.`)
      : new Stop({ kind: "pause" });
    throw this.#waiting;
  }

  /** A tool is in the middle of running, so it may not call what is meant to wait. Doubt cannot be helped. */
  #confine(call: Call, tool: Capability | undefined, verdict: Verdict): Verdict {
    const { parent } = this.#maker;
    if (!parent || !tool || "result" in verdict || hasBegunToAct(this.#scope.journal.session, call)) return verdict;
    if (parent.execution?.readOnly && !tool.execution.readOnly) {
      return { result: told("rejected", `${parent.tool} is readOnly, so it cannot call ${tool.name}, which is not.`) };
    }
    if ("ticket" in verdict ? !isReentrant(tool) : verdict.wait.kind === "in_doubt") return verdict;
    return {
      result: told("rejected", `${tool.name} could pause the run, so it cannot be called from inside another tool.`),
    };
  }
}

function unwrap({ status, output, failure, notes = [] }: CallResult): unknown {
  if (status === "ok") return decodeOutput(output);
  throw failure?.reason === "safety"
    ? new SafetyError(failure.message)
    : new NonokaError("tool_failed", [output.text, ...notes].join("\n"));
}
