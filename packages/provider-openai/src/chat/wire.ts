import type { Json } from "@nonoka/core";
import type { Annotation } from "../citations.js";
import type { ReportedUsage } from "../usage.js";

// Replies as compatible servers really send them, which is looser than the SDK's types.

export interface ChatCallDelta {
  index?: number | null;
  id?: string | null;
  type?: string;
  function?: { name?: string | null; arguments?: string | object | null };
  extra_content?: Json;
}

export interface ChatContentPart {
  type: string;
  text?: string;
  thinking?: string | ChatContentPart[];
}

export type ReasoningDetail = {
  type?: string;
  index?: number;
  format?: string;
  text?: string;
  summary?: string;
  signature?: string;
};

/** A piece of a streamed message, or all of an unstreamed one. */
export interface ChatDelta {
  content?: string | ChatContentPart[] | null;
  refusal?: string | null;
  annotations?: Annotation[] | null;
  reasoning?: string | null;
  reasoning_content?: string | null;
  reasoning_details?: ReasoningDetail[] | null;
  tool_calls?: ChatCallDelta[] | null;
  extra_content?: Json;
}

export interface ChatUsage {
  prompt_tokens?: number;
  completion_tokens?: number;
  total_tokens?: number;
  prompt_tokens_details?: ReportedUsage["inputDetails"];
  completion_tokens_details?: ReportedUsage["outputDetails"];
  server_tool_use?: { web_search_requests?: number | null } | null;
}

export interface ChatChunk {
  choices?: { delta?: ChatDelta; message?: ChatDelta; finish_reason?: string | null; error?: unknown }[];
  usage?: ChatUsage | null;
  system_fingerprint?: string | null;
  error?: unknown;
}
