import { type Decision, type Middleware, type PendingCall, RefusedError, receipt, toolResponse } from "@nonoka/core";
import { argumentsOf, type Call, fitsPattern, resultOf, stepOf } from "@nonoka/core/internal";
import type { ToolResult } from "../cases/case.js";
import { hasFields, nameOf } from "../cases/fits.js";
import type { EvalOptions } from "../options.js";

interface Asked {
  id: string;
  tool: string;
  step?: string | undefined;
  args: unknown;
}

/** What a tool with side effects gives if the case has no result for it. */
export const DONE = "Done.";

/** Plays the tools and the approvers of one trial. */
export class StandIn {
  readonly #results: readonly ToolResult[];
  readonly #live: EvalOptions["live"];
  readonly #used = new Set<ToolResult>();
  readonly #byCall = new Map<string, ToolResult | undefined>();

  /** `earlier`: the calls that the trial's journal already has. They have used their results up. */
  constructor(results: readonly ToolResult[], live: EvalOptions["live"], earlier: readonly Call[]) {
    this.#results = results;
    this.#live = live;
    for (const call of earlier)
      if (resultOf(call)) this.#take({ id: call.id, tool: call.tool, step: stepOf(call), args: argumentsOf(call) });
  }

  /** It must be the innermost, so that the program's own middleware still sees each call. */
  readonly middleware: Middleware = {
    tool: async ({ call }, next) => {
      if (this.#isLive(call)) return next();
      const fitting = this.#take(call);
      if (fitting && !fitting.rejected) return returnValueOf(fitting);
      // A sub-agent's own calls come back here.
      return call.execution.readOnly || call.subAgent !== undefined ? next() : returnValueOf(this.#namesakeOf(call));
    },
  };

  /** Undefined for a call in doubt, which only a live tool can be. */
  decide({ kind, callId: id, ...call }: PendingCall): Decision | undefined {
    if (kind === "in_doubt") return undefined;
    const fitting = this.#take({ ...call, id });
    const { rejected } = fitting ?? {};
    if (rejected) return { type: "reject", reason: rejected === true ? undefined : rejected };
    if (kind === "approval") return { type: "approve" };
    const given = fitting ?? this.#namesakeOf(call);
    return {
      type: "result",
      result: given?.error ? receipt({ failed: true, result: given.error }) : returnValueOf(given),
    };
  }

  #isLive(call: Asked): boolean {
    return this.#live === true || (this.#live || []).some((pattern) => fitsPattern(pattern, nameOf(call)));
  }

  #take(call: Asked): ToolResult | undefined {
    if (this.#byCall.has(call.id)) return this.#byCall.get(call.id);
    const fitting = this.#results.filter(({ tool, args = {} }) => tool === nameOf(call) && hasFields(call.args, args));
    // The result of search({ q }) also fits search({ q, page: 2 }), which may have a result of its own.
    const most = fitting.reduce((keys, each) => Math.max(keys, keysOf(each)), 0);
    const best = fitting.filter((each) => keysOf(each) === most);
    const found = best.find((each) => !this.#used.has(each)) ?? best.at(-1);
    if (found) this.#used.add(found);
    this.#byCall.set(call.id, found);
    return found;
  }

  /** A letter is never worded the same twice, and the result of sending another still has the right shape. */
  #namesakeOf(call: Omit<Asked, "id">): ToolResult | undefined {
    return this.#results.find(({ tool, error, rejected }) => tool === nameOf(call) && !error && !rejected);
  }
}

function keysOf({ args = {} }: ToolResult): number {
  return Object.keys(args).length;
}

function returnValueOf(given: ToolResult | undefined): unknown {
  const { result = DONE, attachments, error } = given ?? {};
  if (error) throw new RefusedError(error);
  return attachments ? toolResponse({ data: result, attachments }) : result;
}
