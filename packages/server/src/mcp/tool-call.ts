import type { Principal } from "../access/callers.js";
import type { Api } from "../options.js";
import type { Retries } from "./retries.js";

/** One call of one MCP tool. */
export interface ToolCall {
  api: Api;
  caller: Principal;
  /** Names this caller's JSON-RPC request, on this connection. */
  key: string;
  /** What Nonoka's own client sends in `_meta`. It is the same on each try of one call. */
  idempotencyKey: string | undefined;
  retries: Retries;
  /** Where a person answers a pending call of this session. */
  whereToAnswer(sessionId: string): string;
  /** Aborts when the call is to stop waiting: its time is up, it is cancelled, its client has gone or the server closes. */
  ended: AbortSignal;
  /** Aborts only when the client cancels the request. */
  cancelled: AbortSignal;
  /** Undefined unless the client has asked for progress. */
  progress: ((text: string) => void) | undefined;
}
