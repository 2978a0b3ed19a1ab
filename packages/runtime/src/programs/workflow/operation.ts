import type { Awaitable, Capability, Json, Undo } from "@nonoka/core";
import {
  type Call,
  hasActed,
  isOpen,
  openCallsBelow,
  type Session,
  sameArguments,
  type Validation,
} from "@nonoka/core/internal";
import type { CallOptions } from "../../calls/prepared-call.js";
import type { Lane } from "./lane.js";

/** The names under which `w`'s own operations are recorded as calls. No tool's name can have a dot. */
export const STEP = "w.step";
export const WAIT_FOR = "w.waitFor";

/** What the key of an undo begins with. */
export const UNDO = "#undo/";

/** What has to be done for an operation that has no result yet. */
export type Work =
  | {
      type: "call";
      tool: Capability;
      options: CallOptions;
      undo?: ((result: unknown, args: unknown) => Undo | undefined) | undefined;
    }
  | { type: "timer"; deadline(now: number): number }
  | {
      type: "event";
      name: string;
      priority: number | undefined;
      rivals: Rivals | undefined;
      deadline(now: number): number | undefined;
      parse(text: string): Awaitable<Validation>;
    }
  /** The body has had it at once, and it only has to be recorded. */
  | { type: "value"; value: Json }
  /** The start of a map's item. When its place comes free depends on timing, so that is recorded like a result. */
  | { type: "item"; isWanted(): boolean };

/** The waits of one `waitForAny`. They are all closed once the body has had the result of one. */
export interface Rivals {
  key: string;
  waits: Operation[];
}

/** One thing that a workflow's body has asked of `w`. Each is recorded as a call of its frame. */
export interface Operation {
  readonly key: string;
  readonly was: string | undefined;
  readonly tool: string;
  /** Its arguments, as JSON. */
  readonly text: string;
  readonly work: Work;
  /** The item of a map that it is part of. */
  readonly lane: Lane | undefined;
  /** The position of the last result that the body had been given when it asked. */
  after: number;
  call: Call | undefined;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

/** An operation that has been recorded. */
export type Recorded = Operation & { call: Call };

/**
 * Whether a call that was recorded under an operation's key is that operation. A call that has had an effect must be the
 * very same. One that has had none has simply happened, with what the code gave it then.
 */
export function isSameOperation(session: Session, { tool, text, work }: Operation, call: Call): boolean {
  if (call.tool !== tool) return false;
  if (text === call.proposed || tool === STEP || work.type === "timer") return true;
  if (work.type === "event") return JSON.parse(call.proposed).event === work.name;
  if (sameArguments(text, call.proposed)) return true;
  return !hasEffect(session, call) && (!isOpen(call) || call.subAgent !== undefined);
}

/** It has had an effect or may have, itself or at any depth below. */
export function hasEffect(session: Session, call: Call): boolean {
  return hasActed(call) || (isOpen(call) && openCallsBelow(session, call).some(hasActed));
}
