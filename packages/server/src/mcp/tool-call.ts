import type { Principal } from "../access/callers.js";
import type { Api } from "../options.js";

/** One call of one MCP tool. */
export interface ToolCall {
  api: Api;
  caller: Principal;
  /** Names this caller's JSON-RPC request, on this connection. */
  key: string;
  /** Where a person answers a pending call of this session. */
  whereToAnswer(sessionId: string): string;
  /** Aborts when the call is to stop waiting: its time is up, it is cancelled, its client has gone or the server closes. */
  ended: AbortSignal;
  /** Aborts only when the client cancels the request. */
  cancelled: AbortSignal;
  progress: ((text: string) => void) | undefined;
}
