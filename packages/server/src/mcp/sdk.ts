// The only file that imports the SDK. Others import it as a type or on demand, so a server that is never asked for MCP
// never loads it.
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import {
  CallToolRequestSchema,
  type CallToolResult,
  CancelledNotificationSchema,
  ErrorCode,
  type JSONRPCMessage,
  JSONRPCMessageSchema,
  type JSONRPCRequest,
  ListToolsRequestSchema,
  type RequestId,
  type Tool,
} from "@modelcontextprotocol/sdk/types.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import type { ToolCall } from "./tool-call.js";

export { SUPPORTED_PROTOCOL_VERSIONS } from "@modelcontextprotocol/sdk/types.js";
export type { CallToolResult, JSONRPCMessage, JSONRPCRequest, RequestId, Tool };

export type Incoming =
  { kind: "request"; request: JSONRPCRequest } | { kind: "cancel"; id: RequestId } | { kind: "ignored" };

/** Undefined for anything but one JSON-RPC message. */
export function classify(json: unknown): Incoming | undefined {
  const { data: message } = JSONRPCMessageSchema.safeParse(json);
  if (!message) return undefined;
  if ("method" in message && "id" in message) return { kind: "request", request: message };
  const id = CancelledNotificationSchema.safeParse(message).data?.params.requestId;
  return id === undefined ? { kind: "ignored" } : { kind: "cancel", id };
}

export interface Tools {
  list(): Tool[];
  /** Undefined if there is no such tool. */
  call(
    name: string,
    args: Record<string, unknown>,
    meta: Pick<ToolCall, "progress" | "idempotencyKey">,
  ): Promise<CallToolResult> | undefined;
}

/** Each server would otherwise build its own. */
const jsonSchemaValidator = new AjvJsonSchemaValidator();

/** Answers one request, with an SDK server of its own. Nothing is kept, so any process can answer the next. */
export async function respond(
  request: JSONRPCRequest,
  tools: Tools,
  notify: (message: JSONRPCMessage) => void,
): Promise<JSONRPCMessage> {
  const server = new Server({ name: "nonoka", version: "1" }, { capabilities: { tools: {} }, jsonSchemaValidator });
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: tools.list() }));
  server.setRequestHandler(CallToolRequestSchema, ({ params: { name, arguments: args = {}, _meta } }) => {
    const progressToken = _meta?.progressToken;
    let progress = 0;
    const report = (message: string): void =>
      notify({
        jsonrpc: "2.0",
        method: "notifications/progress",
        params: { progressToken, progress: ++progress, message },
      });
    const key = _meta?.["nonoka/idempotencyKey"];
    const result = tools.call(name, args, {
      progress: progressToken === undefined ? undefined : report,
      idempotencyKey: typeof key === "string" && key ? key : undefined,
    });
    if (result) return result;
    const names = tools.list().map((tool) => tool.name);
    const message = `There is no tool ${JSON.stringify(name.slice(0, 200))}. Tools: ${names.join(", ")}.`;
    throw Object.assign(new Error(message), { code: ErrorCode.InvalidParams });
  });
  return new Promise((resolve, reject) => {
    const transport: Transport = {
      start: async () => transport.onmessage?.(request),
      send: async (response) => resolve(response),
      close: async () => {},
    };
    server.connect(transport).catch(reject);
  });
}
