export const PARSE_ERROR = -32700;
export const INVALID_REQUEST = -32600;
export const INTERNAL_ERROR = -32603;

export const NOT_A_MESSAGE = "It must be one JSON-RPC 2.0 message, and not a batch";

/** A client that has yet to read this many messages misses further progress. */
export const MAX_UNREAD = 100;

/** It has no `id` if that of the request cannot be read. */
export function rpcError(id: unknown, code: number, message: string): object {
  const isId = typeof id === "string" || Number.isSafeInteger(id);
  return { jsonrpc: "2.0", id: isId ? id : undefined, error: { code, message } };
}
