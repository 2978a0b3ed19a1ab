import { CallFailedError, type CallResult } from "@nonoka/core";
import { placeOfResult, resultOf, stepOf } from "@nonoka/core/internal";
import { type RecordedCall, type RecordedRun, stepName } from "./recording.js";

/** They are known at once, and have no place among the results. */
const VALUES = ["w.now", "w.random", "w.patched"];

/** What one round of a workflow was given, and in which order. A `continueWith` begins the next round. */
export class RecordedSteps {
  /** The operations whose results the body was given. */
  readonly order: readonly RecordedCall[];
  readonly startsAt: number;
  readonly #run: RecordedRun | undefined;
  readonly #round: number;

  constructor(run: RecordedRun | undefined, round: number) {
    this.#run = run;
    this.#round = round;
    this.startsAt = run?.rounds[round - 1]?.seq ?? 0;
    const asked = (run?.rounds[round - 1]?.steps ?? []).filter((step) => {
      const key = stepOf(step.call) as string;
      return this.get(key) === step && !key.startsWith("#") && !VALUES.includes(step.call.tool);
    });
    this.order = asked.filter(wasGiven).sort((a, b) => placeOfResult(a.call) - placeOfResult(b.call));
  }

  get(key: string): RecordedCall | undefined {
    return this.#run?.calls.get(stepName(key, this.#round));
  }

  /** The value of a `w.now`, a `w.random` or a `w.patched`. */
  value<Value>(tool: string, key: string): Value | undefined {
    const call = this.get(key)?.call;
    const text = call?.tool === tool ? resultOf(call)?.output.text : undefined;
    return text === undefined ? undefined : JSON.parse(text);
  }

  /** Notes how far the recording had got when today's code asked for a step that it does not hold. */
  noteUnrecorded(key: string, position: number): void {
    this.#run?.unrecorded.set(stepName(key, this.#round), position);
  }

  forgetUnrecorded(key: string): void {
    this.#run?.unrecorded.delete(stepName(key, this.#round));
  }
}

function wasGiven({ call }: RecordedCall): boolean {
  const result = resultOf(call);
  return result !== undefined && !result.interrupted && !result.failure;
}

/** What the call threw at the body, if it did not succeed. */
export function errorOf({ call }: RecordedCall): CallFailedError | undefined {
  const { status, output, notes = [], expired } = resultOf(call) as CallResult;
  if (status === "ok") return undefined;
  const facts = { status, effect: call.effect, expired, step: stepOf(call) };
  return new CallFailedError([output.text, ...notes].join("\n"), facts);
}
