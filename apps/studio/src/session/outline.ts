import type { TraceSpan } from "@nonoka/core";
import { sessionPath } from "../api/client.js";

// What the server's outline routes give.

export type Details = TraceSpan["details"];

export interface Period {
  start: number;
  end: number;
}

/** A span of the session's trace, or the `ending` of a run, as the whole journal has it. */
export interface Row extends Omit<TraceSpan, "kind" | "parentId"> {
  kind: TraceSpan["kind"] | "ending";
  workMs: number;
  /** The id of the call that started its sub-agent, or "" for the root. */
  thread: string;
  /** How many rows, and how many calls, it is part of. */
  depth: number;
  nesting: number;
  isStep?: true;
  wait?: { kind: string; start: number; end?: number; until?: number; event?: string; for?: string };
  /** The whole length of each detail that has only its start. */
  cut?: Record<string, number>;
}

export interface RowPage {
  /** How many records it reflects. */
  length: number;
  total: number;
  from: number;
  rows: Row[];
  axis: Period & { workMs: number; folds: Period[] };
}

export interface Overview {
  activeAgent?: string;
  plans: Row[];
  failures: { count: number; last?: Row };
  waits: { count: number; first: Row[] };
  messages: { status: "sent" | "queued"; afterRun?: boolean; text: string }[];
}

export function outlinePath(id: string, part: string, query: Record<string, string> = {}): string {
  return sessionPath(id, `outline${part && `/${part}`}?${new URLSearchParams(query)}`);
}
