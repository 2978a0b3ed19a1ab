import { randomUUID } from "node:crypto";
import { Readable } from "node:stream";
import { z } from "zod";
import { describeError, errorBody, HttpError } from "../http/errors.js";
import { EVERYONE, type Route, route } from "../http/route.js";
import type { Api, McpOptions } from "../options.js";
import { cancelByKey } from "./cancel.js";
import type { Endpoint } from "./endpoint.js";
import { INTERNAL_ERROR, MAX_UNREAD, NOT_A_MESSAGE, rpcError } from "./json-rpc.js";

const mcpHeaders = z.object({
  origin: z.string().optional().describe("If it is sent, it must be one of the server's mcp.origins."),
  "mcp-session-id": z.string().max(200).optional().describe("From the response to initialize. A cancel needs it."),
  "mcp-protocol-version": z.string().max(200).optional(),
});

const whereToAnswer = (): string =>
  "in the app that serves this agent, or with this server's POST /sessions/{id}/resume";

/** MCP's Streamable HTTP transport, on the server's own routes, so that its guards and limits apply. */
export function mcpRoutes(api: Api, { waitMs, origins = [] }: McpOptions): Route[] {
  let endpoint: Endpoint | undefined;

  /** Even an Origin that matches the Host is refused, since that is how a page looks whose name has been pointed here. */
  function assertOrigin(origin: string | undefined): void {
    if (origin === undefined || origins.includes(origin)) return;
    throw new HttpError(
      "forbidden",
      "This web page may not use MCP here. List its origin in the server's mcp.origins.",
    );
  }

  const post = route({
    name: "callMcp",
    method: "post",
    path: "/mcp",
    summary: "Take one MCP message. The agents and workflows that the caller may start are its tools.",
    callers: EVERYONE,
    headers: mcpHeaders,
    body: z.looseObject({}, NOT_A_MESSAGE).refine((body) => body.jsonrpc === "2.0", NOT_A_MESSAGE),
    responses: {
      200: ["For a request: its progress, and then its response.", "text/event-stream"],
      202: ["For a notification."],
    },
    async handle({ caller, headers, body, ended, holdStream }) {
      assertOrigin(headers.origin);
      const { Endpoint, classify, requestKey, SUPPORTED_PROTOCOL_VERSIONS } = await import("./endpoint.js");
      endpoint ??= new Endpoint(api, { waitMs, whereToAnswer });
      assertVersion(headers["mcp-protocol-version"], SUPPORTED_PROTOCOL_VERSIONS);
      const message = classify(body);
      if (!message) throw new HttpError("invalid_request", `The body is not valid. ${NOT_A_MESSAGE}.`);
      // The id is stored nowhere. With none, a client's requests cannot be told from another's, so none can be cancelled.
      const peer = { caller, connection: headers["mcp-session-id"] || randomUUID() };
      if (message.kind === "cancel" && headers["mcp-session-id"] && !endpoint.cancel(peer, message.id)) {
        // The search reads journals, so a caller may have only so many waiting.
        holdStream();
        await cancelByKey(api, caller, requestKey(peer, message.id), ended);
      }
      if (message.kind !== "request") return { status: 202 };

      const { request } = message;
      if (request.method === "tools/call") holdStream();
      const messages = new Readable({ objectMode: true, read() {} });
      endpoint
        .answer(peer, request, ended, (progress) => messages.readableLength < MAX_UNREAD && messages.push(progress))
        .then((response) => response && messages.push(response))
        .then(
          () => messages.push(null),
          (error) => messages.destroy(error),
        );
      return {
        frames: framesOf(messages.on("error", () => {})),
        onError: (error) => ({
          data: JSON.stringify(rpcError(request.id, INTERNAL_ERROR, describeError(error).message)),
        }),
        headers: request.method === "initialize" ? { "mcp-session-id": randomUUID() } : undefined,
      };
    },
  });

  const refused = (name: string, method: "get" | "delete", summary: string): Route =>
    route({
      name,
      method,
      path: "/mcp",
      summary,
      callers: EVERYONE,
      headers: mcpHeaders,
      responses: { 405: ["As MCP asks of such a server.", errorBody] },
      async handle({ headers }) {
        assertOrigin(headers.origin);
        throw new HttpError("method_not_allowed", `${summary} Use POST.`, { headers: { allow: "POST" } });
      },
    });

  return [
    post,
    refused("listenToMcp", "get", "The server sends no MCP messages but those that answer a request."),
    refused("endMcpSession", "delete", "The server keeps no MCP session, so there is none to end."),
  ];
}

function assertVersion(version: string | undefined, supported: readonly string[]): void {
  if (version === undefined || supported.includes(version)) return;
  const message = `This server does not speak MCP ${JSON.stringify(version)}. It speaks: ${supported.join(", ")}.`;
  throw new HttpError("invalid_request", message, { field: "mcp-protocol-version" });
}

async function* framesOf(messages: AsyncIterable<object>): AsyncGenerator<{ data: string }> {
  for await (const message of messages) yield { data: JSON.stringify(message) };
}
