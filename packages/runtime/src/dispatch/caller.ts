import {
  type Call,
  type CallResult,
  type Capability,
  callOf,
  NonokaError,
  OutcomeUnknownError,
  repeats,
  SafetyError,
} from "@nonoka/core";
import type { Scope } from "../run/scope.js";
import { Stop } from "../run/stop.js";
import { isReentrant } from "./attempt.js";
import { carryOut } from "./dispatch.js";
import { decodeOutput } from "./encoding.js";
import { told } from "./finish.js";
import { gate, type Verdict } from "./gate.js";

/** A tool in one of its attempts, or an extension or strategy in one of its callbacks. */
type Identity =
  { parent: Call; readOnly: boolean | undefined; helper?: undefined } | { helper: string; parent?: undefined };

/** `callTool`. Code that runs again finds the calls that it made before, and so their results. */
export class Caller {
  readonly #scope: Scope;
  readonly #identity: Identity;
  readonly #claimed: Call[] = [];
  readonly #underWay: Promise<unknown>[] = [];
  #stop: Stop | undefined;
  #closed = false;

  constructor(scope: Scope, identity: Identity) {
    this.#scope = scope;
    this.#identity = identity;
  }

  call(tool: string | Capability, args: unknown = {}): Promise<unknown> {
    return this.track(() => this.#call(tool, JSON.stringify(args)));
  }

  /** Runs work that writes to the journal, and that `close` therefore has to wait for. */
  track<T>(work: () => Promise<T>): Promise<T> {
    if (this.#closed)
      return Promise.reject(
        new NonokaError("tool_failed", "The callback that was given this context has already ended."),
      );
    const promise = work();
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

  async #call(named: string | Capability, text: string): Promise<unknown> {
    const scope = this.#scope;
    scope.control.check();
    const tool = typeof named === "string" ? scope.toolset.byName.get(named) : named;
    const call = this.#claim(typeof named === "string" ? named : named.name, text);
    if (!call.result) await carryOut(scope, call, this.#confine(call, tool, await gate(scope, call, tool)));
    if (call.result) return unwrap(call.result);
    if (this.#identity.parent)
      throw new OutcomeUnknownError(`The outcome of ${call.tool}, which it called, is unknown.`);
    throw new Stop({ kind: "pause" });
  }

  /** By tool and arguments, since concurrent calls may come in another order the second time. */
  #claim(tool: string, text: string): Call {
    const { journal, thread, path } = this.#scope;
    const { parent, helper } = this.#identity;
    const made = ((parent ? parent.nested : thread.run.helpers?.calls) ?? []).map((id) => callOf(journal.session, id));
    const earlier = made.filter(
      (call) => call.helper === helper && call.tool === tool && !this.#claimed.includes(call),
    );
    let call = earlier.find(({ proposed }) => repeats({ tool, arguments: proposed }, { tool, arguments: text }));
    if (!call && earlier.some(({ attempts, execution }) => attempts > 0 && !execution?.readOnly)) {
      throw new NonokaError(
        "tool_failed",
        `${tool} was called with other arguments before this code had to run again, and calling it anew could repeat its effect. Keep clocks and random values out of the arguments.`,
      );
    }
    if (!call) {
      const callId = parent ? `${parent.id}.${made.length + 1}` : `c${journal.session.length}`;
      journal.stage({ type: "tool_requested", path, callId, tool, arguments: text, parent: parent?.id, helper });
      call = callOf(journal.session, callId);
    }
    this.#claimed.push(call);
    return call;
  }

  /** A tool is in the middle of running, so nothing that it calls can wait for days. */
  #confine(call: Call, tool: Capability | undefined, verdict: Verdict): Verdict {
    const identity = this.#identity;
    if (!identity.parent || !tool || "result" in verdict || call.attempts > 0) return verdict;
    if (identity.readOnly && !tool.execution.readOnly) {
      return {
        result: told("rejected", `${identity.parent.tool} is readOnly, so it cannot call ${tool.name}, which is not.`),
      };
    }
    if ("wait" in verdict || isReentrant(tool)) {
      return {
        result: told("rejected", `${tool.name} could pause the run, so it cannot be called from inside another tool.`),
      };
    }
    return verdict;
  }
}

function unwrap({ status, output, failure }: CallResult): unknown {
  if (status === "ok") return decodeOutput(output);
  throw failure?.reason === "safety" ? new SafetyError(failure.message) : new NonokaError("tool_failed", output.text);
}
