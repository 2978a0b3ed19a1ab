import type { Json } from "../json/json.js";
import type { JournalRecord } from "./records.js";

/** Shown as it happens, and never stored. */
export type LiveEvent = { path?: readonly string[] | undefined } & (
  | { type: "text_delta" | "reasoning_delta"; text: string }
  /** The reply so far is void, since the model call failed: drop its deltas. */
  | { type: "reset" }
  | { type: "tool_progress"; callId: string; tool: string; message: string; data?: Json | undefined }
  | { type: "warning"; message: string }
);

/** A stream gives each record once it is committed, and live events between them. Only records have a `seq`. */
export type RunEvent = JournalRecord | LiveEvent;
