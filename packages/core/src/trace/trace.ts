import type { Json } from "../json/json.js";
import type { Usage } from "../models/usage.js";
import type { RunStatus, Termination } from "../session/outcome.js";

export type SpanKind =
  /** A root's run, or a sub-agent's under the call that started it. */
  | "run"
  | "turn"
  | "model"
  /** A call, with all of its attempts. */
  | "tool"
  /** The time that a call was pending, or waited for a timer or an event. */
  | "wait"
  /** An event or a message from outside, until the session took it in. */
  | "event"
  /** A workflow's `continueWith`. */
  | "continuation"
  | "compaction"
  /** The conversation went to the agent that it is named after. */
  | "handoff"
  /** An edit dropped the end of the conversation. */
  | "rewind"
  /** What an extension decided. */
  | "decision"
  /** From the last sign of a process that died or froze, to when another took over. */
  | "takeover";

export interface TraceSpan {
  id: string;
  parentId?: string | undefined;
  kind: SpanKind;
  name: string;
  /** The record that it begins at. */
  seq: number;
  /** In milliseconds since 1970. `end` is absent while it is open. */
  start: number;
  end?: number | undefined;
  /** In the words of its kind: a run's or a call's status, a finish reason, an error's kind, a decision's type. */
  status?: string | undefined;
  details: Record<string, Json | undefined>;
}

/** What a session did, what that cost and why it stopped. It is derived from the journal, and stored nowhere. */
export interface Trace {
  sessionId: string;
  status: RunStatus;
  termination?: Termination | undefined;
  usage: Usage;
  usageByModel: Record<string, Usage>;
  /** In the order that they began. A parent comes before its children. */
  spans: TraceSpan[];
  /** Present if there are more spans than fit one page. Pass it as `from`. All else is of the whole, on every page. */
  next?: number | undefined;
}
