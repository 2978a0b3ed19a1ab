import { NonokaError } from "@nonoka/core";
import { type Call, callOf, canonicalArguments, pointOf } from "@nonoka/core/internal";
import type { Scope } from "../run/scope.js";

export type Maker = { parent: Call; helper?: undefined } | { helper: string; parent?: undefined };

/** The calls of one piece of code, which finds them again when it has to run again. */
export class MadeCalls {
  readonly #scope: Scope;
  readonly #maker: Maker;
  /** By tool and arguments, since concurrent calls may come in another order the second time. */
  readonly #recorded = new Map<string, Call[]>();
  readonly #claims = new Map<string, number>();
  /** By tool: the recorded calls that have not been claimed, and may have had an effect. */
  readonly #unclaimedEffects = new Map<string, Set<Call>>();

  constructor(scope: Scope, maker: Maker) {
    this.#scope = scope;
    this.#maker = maker;
    const ids = maker.parent ? maker.parent.nested : scope.thread.run.helpers[pointOf(maker.helper)]?.calls;
    for (const call of (ids ?? [])
      .map((id) => callOf(scope.journal.session, id))
      .filter(({ helper }) => helper === maker.helper)) {
      const request = requestOf(call.tool, call.proposed);
      const alike = this.#recorded.get(request) ?? [];
      this.#recorded.set(request, alike);
      alike.push(call);
      if (call.attempts > 0 && !call.execution?.readOnly)
        this.#unclaimedEffects.set(call.tool, (this.#unclaimedEffects.get(call.tool) ?? new Set()).add(call));
    }
  }

  /** The recorded call that this one is, or else a new one. */
  claim(tool: string, text: string): Call {
    const request = requestOf(tool, text);
    const occurrence = this.#claims.get(request) ?? 0;
    const call = this.#recorded.get(request)?.[occurrence] ?? this.#open(tool, text);
    this.#claims.set(request, occurrence + 1);
    this.#unclaimedEffects.get(tool)?.delete(call);
    return call;
  }

  #open(tool: string, text: string): Call {
    if (this.#unclaimedEffects.get(tool)?.size) {
      throw new NonokaError(
        "tool_failed",
        `${tool} was called with other arguments before this code had to run again, and calling it anew could repeat its effect. Keep clocks and random values out of the arguments.`,
      );
    }
    const { journal, path } = this.#scope;
    const { parent, helper } = this.#maker;
    const callId = parent ? `${parent.id}.${(parent.nested?.length ?? 0) + 1}` : `c${journal.session.length}`;
    journal.stage({ type: "tool_requested", path, callId, tool, arguments: text, parent: parent?.id, helper });
    return callOf(journal.session, callId);
  }
}

function requestOf(tool: string, text: string): string {
  return `${tool} ${canonicalArguments(text)}`;
}
